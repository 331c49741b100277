---
base: &b {rtol: 1e-3, skip: [a, "b\n", ~]}
rules:
  - <<: *b
    name: 'x' # why
  - <<: [*b]
    text: |
      one
    ? k
    : !!str >-
      two
