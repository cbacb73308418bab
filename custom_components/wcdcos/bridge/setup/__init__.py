"""Starts and stops wcdcOS, and gives the kernel what administrators have configured."""
