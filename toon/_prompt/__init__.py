"""Getting data into a prompt: token counts, shaping, budgets and output formats."""
