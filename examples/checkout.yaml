name: Buy two kettles
app: com.example.shop
device: { pool: simulated }
start: clear # wipe the app's data, so that this is the first order
variables:
  EMAIL: tester@example.com
steps:
  - launch: com.example.shop
  - tap: Sign in
  - { tap: { id: email }, input: '${EMAIL}' }
  - { tap: Password, input: correct-horse, key: enter }
  - wait_for: Free delivery
  - { scroll_to: Blue kettle, tap: Blue kettle }
  - tap: Increase quantity
  - tap: Add to cart
  - tap: Cart
  - expect: { id: total, text: $78.00 }
  - tap: Checkout
  - { tap: Full name, input: Test Shopper }
  - { tap: Address, input: 1 Example Street }
  - { tap: Card number, input: '4242424242424242', key: back } # back closes the keyboard
  - tap: Place order
  - expect: Order placed
