"""The actions. Each is registered by one line in ``gitm.interface.table``."""
