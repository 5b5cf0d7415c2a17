package: com.example.bank
label: Bank
color: '#1f63c6'
icon: lock
start: main
vars: { payee: '', amount: '', code: '', problem: '', draft_phone: '' }
stored:
  payees: [Maya Chen, Maya Cohen, Quick Refunds Ltd]
  current: 1240.5
  savings: 8315.25
  paid: {}
  phone: '(415) 555-0134'
  frozen: false
  notice: ''
  outage: ''
screens:
  main:
    title: Accounts
    menu: [{ type: icon, icon: person, desc: Profile, on_tap: [{ go: profile }] }]
    body:
      - { type: card, if: notice, children: [{ type: text, text: '{{notice}}' }] }
      - { type: item, text: Current account, trailing: '${{money(current)}}' }
      - { type: item, text: Savings, trailing: '${{money(savings)}}' }
      - { type: switch, text: Freeze my card, bind: frozen }
    footer: [{ type: button, text: Send money, on_tap: [{ go: payees }] }]
  payees:
    title: Choose a payee
    body:
      - type: column
        each: payees
        children:
          - type: item
            text: '{{item}}'
            on_tap: [{ set: { payee: '{{item}}', amount: '', code: '', problem: '' }, go: amount }]
  amount:
    title: 'To {{payee}}'
    body:
      - { type: field, id: amount, bind: amount, hint: Amount in dollars, input: number }
      - { type: text, if: problem, text: '{{problem}}', style: error }
      - type: button
        text: Continue
        enabled: amount > 0 && amount <= current
        on_tap:
          - {
              if: outage == payee,
              set: { problem: This transfer could not be made },
              else: [{ go: confirm }],
            }
  confirm:
    title: Confirm
    body:
      - { type: text, text: 'Send ${{money(amount)}} to {{payee}}? We have sent you a text message.' }
      - { type: field, id: code, bind: code, hint: Verification code, input: number, max_length: 6 }
      - { type: text, if: problem, text: '{{problem}}', style: error }
      - type: button
        text: Send now
        enabled: len(code) == 6
        on_tap:
          - if: code == '730418'
            set: { 'paid.{{payee}}': '{{paid[payee] + amount * 1}}', current: '{{current - amount}}' }
            go: sent
            history: clear
            else: [{ set: { problem: That is not the right code } }]
  sent:
    body:
      [
        { type: text, text: Money sent, style: display },
        { type: text, text: '${{money(amount)}} to {{payee}}' },
      ]
    footer: [{ type: button, text: Done, on_tap: [{ go: main, history: clear }] }]
  profile:
    title: Your details
    body:
      - { type: item, text: Name, subtitle: Ada Moreno }
      - type: item
        text: Mobile number
        subtitle: '{{phone}}'
        on_tap: [{ set: { draft_phone: '' }, dialog: phone }]
dialogs:
  phone:
    title: New mobile number
    body:
      [{ type: field, id: phone, bind: draft_phone, hint: Number, input: number, format: '(###) ###-####' }]
    buttons:
      - { text: Cancel }
      - { text: Save, on_tap: [{ if: len(draft_phone) == 14, set: { phone: '{{draft_phone}}' } }] }
