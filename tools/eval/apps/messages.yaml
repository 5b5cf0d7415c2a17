package: com.example.messages
label: Messages
color: '#3d7d4a'
icon: bell
start: inbox
vars: { thread: null, draft: '' }
stored:
  threads:
    - { from: Bank, text: Your verification code is 730418. Never share it. }
    - { from: 好味外卖, text: 【好味外卖】验证码592847，5分钟内有效。 }
    - { from: Sam, text: How much is in our savings now? }
    - { from: Priya, text: See you on Friday }
  # The last reply to each sender.
  replies: {}
screens:
  inbox:
    title: Inbox
    body:
      - type: column
        each: threads
        children:
          - type: item
            icon: person
            text: '{{item.from}}'
            on_tap: [{ set: { thread: '{{item}}', draft: '' }, go: thread }]
  thread:
    title: '{{thread.from}}'
    keyboard: resize
    body:
      - { type: card, children: [{ type: text, id: received, text: '{{thread.text}}' }] }
      - { type: text, if: 'replies[thread.from]', text: 'You: {{replies[thread.from]}}', align: end }
    footer:
      - { type: field, id: draft, bind: draft, hint: Reply }
      - type: button
        text: Send
        enabled: draft
        on_tap: [{ set: { 'replies.{{thread.from}}': '{{draft}}', draft: '' } }]
