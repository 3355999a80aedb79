"""Reading a model's reply: one line machine finds the data, and repairs it as it arrives."""

from toon._reply.draft import Repair
from toon._reply.reader import Reply, ReplyReader, parse_reply, parse_reply_exactly

__all__ = ["Repair", "Reply", "ReplyReader", "parse_reply", "parse_reply_exactly"]
