"""Cameras, videos, pictures, PDFs, matrices and lens profiles, in and out."""
