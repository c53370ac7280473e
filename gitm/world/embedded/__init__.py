"""A voxel world that runs in this process and skips from event to event."""
