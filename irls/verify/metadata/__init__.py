"""The rules for metadata: nodes, attachments, named lists and debug info."""
