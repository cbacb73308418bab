"""What the kernel asks of Home Assistant: devices, models and approvals."""
