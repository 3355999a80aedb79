collect_ignore = ["frameworks.py"]  # It needs the frameworks extra, so it runs only when named.
