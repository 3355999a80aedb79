"""A budget for the tools of agents. Each framework's adapter is loaded when it is first used."""
