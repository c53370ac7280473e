"""What `gitm plan` shows: the steps and the materials of a task, without playing it."""
