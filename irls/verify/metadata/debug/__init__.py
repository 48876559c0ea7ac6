"""Debug info. LLVM's reader answers one breach by dropping all of a module's debug info, and accepts the file."""
