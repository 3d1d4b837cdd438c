"""The results folder: shard files, manifests and published tables."""
