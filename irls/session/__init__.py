"""The server's changing state: the connection, the open buffers, and the commands that edit them.

All of it belongs to the event loop. Threads are given immutable snapshots, and hand back values.
"""
