"""One file an editor feature: from a snapshot to lsprotocol values. Nothing here decides anything about IR."""
