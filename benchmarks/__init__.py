"""Accuracy, speed and memory, on simulated scenes: python -m benchmarks --help"""
