apiVersion: v2
name: reviews
version: 1.0.0
