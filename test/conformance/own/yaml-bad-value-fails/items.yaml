id: 1
---
id: two
