name: Dark theme can be turned on
app: com.android.settings
device: { pool: simulated }
steps:
  - { scroll_to: Display, tap: Display }
  - tap: { text: Dark theme, checked: false }
  - expect: { text: Dark theme, checked: true }
teardown: # runs after a failure too
  - { tap: { text: Dark theme, checked: true }, optional: true, timeout_ms: 1000 }
