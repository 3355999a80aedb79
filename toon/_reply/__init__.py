"""Reading a model's reply: finding the data, repairing it, and giving it a type."""
