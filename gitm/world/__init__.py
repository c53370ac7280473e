"""What a body can do and sense, and the clock that bodies share."""
