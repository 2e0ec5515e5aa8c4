#!/usr/bin/env -S msgcon script
# Prints the state of the world, for comparing one run with another.
entities
inspect 1
look
