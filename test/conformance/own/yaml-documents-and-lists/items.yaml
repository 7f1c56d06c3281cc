id: 0x1F
sold: yes
day: 2020-02-29 10:30:00 +1
price: 0.1
tags:
  - a
  - b
name: "007"
---
- &first {id: 1_000, sold: off, name: é}
- <<: *first
  id: 2
