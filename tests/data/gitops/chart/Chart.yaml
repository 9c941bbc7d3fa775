apiVersion: v2
name: tuning
version: 1.0.0
