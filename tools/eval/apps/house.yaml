package: com.example.house
label: My House
color: '#b07d12'
icon: lamp
start: main
stored:
  target: 18
  rooms: [Hall, Kitchen, Living room, Study, Bedroom]
  lights: [true, true, false, true, true]
screens:
  main:
    title: My House
    body:
      - { type: item, text: Heating, subtitle: 'Set to {{target}} °C', on_tap: [{ go: heating }] }
      - { type: item, text: Lights, subtitle: '{{sum(lights, it)}} on', on_tap: [{ go: lights }] }
  heating:
    title: Heating
    body:
      - { type: text, text: '{{target}} °C', style: display, align: center }
      - { type: slider, id: target, desc: Temperature, bind: target, min: 10, max: 30, step: 1 }
  lights:
    title: Lights
    body:
      # The switches have no labels of their own.
      - type: row
        each: rooms
        children:
          - { type: text, text: '{{item}}' }
          - { type: switch, id: light, bind: 'lights.{{index}}', width: 64 }
