"""Values to text and back. spec/format.md states the rules that these modules follow."""
