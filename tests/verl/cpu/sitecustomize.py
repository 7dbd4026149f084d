import gc

# A dozen processes each import torch, and would spend a sixth of that time looking for garbage.
gc.set_threshold(200_000, 30, 30)
