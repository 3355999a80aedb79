"""Reading a model's reply: finding the data, repairing it, and giving it a type."""

from toon._reply.lines import Repair
from toon._reply.reply import Reply, parse_reply

__all__ = ["Repair", "Reply", "parse_reply"]
