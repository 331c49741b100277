testCases:
  finishes:
    patterns:
      - Done.
  learns:
    patterns:
      - loss={{float,tolerance=1%}}
