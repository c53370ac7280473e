"""Taking things out of the chests that the agent may use."""

from gitm.decomposer.acquisition.method import AcquisitionMethod
from gitm.records.plans import TAKE


class Taking(AcquisitionMethod):
    """Take the item from a chest. It has no routes, since a chest holds only so many: see `decomposer/chests.py`."""

    name, action = TAKE, "take"
