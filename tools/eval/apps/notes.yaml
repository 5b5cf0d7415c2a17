package: com.example.notes
label: Notes
color: '#8d6e2f'
icon: menu
start: list
vars: { note: null, title: '', body: '' }
stored:
  # An app cannot lengthen a list, so the last three are room for new notes.
  notes:
    - { id: 0, title: Groceries, body: 'Milk, eggs and bread' }
    - { id: 1, title: Trip ideas, body: Lisbon in spring }
    - { id: 2, title: Trip ideas (old), body: Oslo in winter }
    - { id: 3, title: Books, body: Something about rivers }
    - { id: 4, title: '', body: '' }
    - { id: 5, title: '', body: '' }
    - { id: 6, title: '', body: '' }
  next: 4
  chores: [Water the plants, Take out the bins, Book the dentist, Pay the rent]
screens:
  list:
    title: All notes
    menu: [{ type: icon, icon: check, desc: Chores, on_tap: [{ go: chores }] }]
    body:
      - type: column
        each: filter(notes, it.title)
        children:
          - type: item
            text: '{{item.title}}'
            on_tap: [{ set: { note: '{{item}}' }, go: note }]
            on_long_press: [{ dialog: delete }]
      - { type: text, text: Touch and hold a note to delete it, style: caption }
    footer:
      - type: button
        text: New note
        enabled: next < len(notes)
        on_tap: [{ set: { title: '', body: '' }, go: edit }]
  note:
    title: '{{note.title}}'
    body: [{ type: text, id: body, text: '{{note.body}}' }]
  edit:
    title: Write a note
    body:
      - { type: field, id: title, bind: title, hint: Title, max_length: 40 }
      - { type: field, id: body, bind: body, hint: Text }
      - type: button
        text: Save
        enabled: title
        on_tap:
          - set: { 'notes.{{next}}.title': '{{title}}', 'notes.{{next}}.body': '{{body}}' }
          - { set: { next: '{{next + 1}}' }, hide_keyboard: true, toast: Saved, back: true }
  chores:
    title: Chores
    body:
      - { type: text, text: Hold a chore and drag it to change the order, style: caption }
      - type: column
        each: chores
        drag: index
        on_drop: [{ set: { chores: '{{move(chores, dragged, index)}}' } }]
        children: [{ type: item, text: '{{item}}' }]
dialogs:
  delete:
    title: Delete this note?
    message: '{{item.title}} cannot be brought back.'
    buttons:
      - { text: Cancel }
      - { text: Delete, on_tap: [{ set: { 'notes.{{item.id}}.title': '' } }] }
