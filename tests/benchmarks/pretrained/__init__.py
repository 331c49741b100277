"""Pretrained models, faults to plant in them, and other tools' rules, for bench_pretrained.py."""
