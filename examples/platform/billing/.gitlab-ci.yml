include:
  - local: .gitlab/cupel.yml
