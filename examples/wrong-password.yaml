name: A wrong password is refused
app: com.example.shop # launched first, since no step launches it
device: { pool: simulated }
steps:
  - tap: Sign in
  - { tap: Email, input: tester@example.com }
  - { tap: Password, input: wrong-password, key: enter }
  - expect: Wrong email or password
