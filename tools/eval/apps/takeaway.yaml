package: com.example.takeaway
label: 好味外卖
color: '#c2492d'
icon: bowl
start: menu
# An offer gets in the way of every start.
on_start: [{ dialog: offer }]
vars:
  dishes:
    - { name: 牛肉面, price: 28 }
    - { name: 番茄鸡蛋面, price: 18 }
    - { name: 宫保鸡丁, price: 32 }
    - { name: 麻婆豆腐, price: 22 }
  spices: [不辣, 微辣, 特辣]
  dish: null
  spice: 不辣
  remark: ''
  phone: ''
  code: ''
  asked: false
  agreed: false
stored:
  account: ''
  member: false
  ordered: 0
  last: { dish: '', spice: '', remark: '' }
  orders:
    - { number: '20240518001', dish: 麻婆豆腐, status: 已送达 }
    - { number: '20240519002', dish: 宫保鸡丁, status: 待接单 }
    - { number: '20240519003', dish: 麻婆豆腐, status: 待接单 }
screens:
  menu:
    title: 点餐
    menu:
      - { type: icon, icon: menu, desc: 我的订单, on_tap: [{ go: orders }] }
      - { type: icon, icon: person, desc: 我的账号, on_tap: [{ go: account }] }
    body:
      - type: column
        each: dishes
        children:
          - type: item
            text: '{{item.name}}'
            trailing: '¥{{item.price}}'
            on_tap: [{ set: { dish: '{{item}}', spice: 不辣, remark: '' }, go: dish }]
  dish:
    title: '{{dish.name}}'
    body:
      - {
          type: column,
          each: spices,
          children: [{ type: radio, bind: spice, text: '{{item}}', value: '{{item}}' }],
        }
      - { type: field, id: remark, bind: remark, hint: 备注 }
    footer:
      - type: button
        text: 提交订单
        on_tap:
          - set:
              ordered: '{{ordered + 1}}'
              last.dish: '{{dish.name}}'
              last.spice: '{{spice}}'
              last.remark: '{{remark}}'
            go: placed
            history: replace
  placed:
    title: 下单成功
    body:
      - { type: item, text: '{{last.dish}}', trailing: '{{last.spice}}' }
      - { type: text, if: last.remark, text: '备注：{{last.remark}}' }
  orders:
    title: 订单
    body:
      - type: card
        each: orders
        children:
          - {
              type: item,
              text: '{{item.dish}}',
              subtitle: '订单号：{{item.number}}',
              trailing: '{{item.status}}',
            }
          - {
              type: button,
              text: 取消订单,
              style: text,
              if: item.status == '待接单',
              on_tap: [{ dialog: cancel }],
            }
  account:
    title: 账号
    body:
      - { type: item, if: account, text: 已登录, subtitle: '{{account}}' }
      - type: column
        if: '!account'
        children:
          - { type: field, id: phone, bind: phone, hint: 手机号, input: number, max_length: 11 }
          - type: button
            text: 获取验证码
            style: outlined
            enabled: len(phone) == 11
            on_tap: [{ set: { asked: true }, toast: 验证码已发送，请查看短信 }]
          - { type: field, id: code, bind: code, hint: 验证码, input: number, max_length: 6 }
          - { type: checkbox, text: 同意用户协议, bind: agreed }
          - type: button
            text: 登录
            on_tap:
              - if: '!agreed'
                toast: 请先同意用户协议
                else:
                  - if: asked && code == '592847'
                    set: { account: '{{phone}}' }
                    hide_keyboard: true
                    else: [{ toast: 验证码错误 }]
dialogs:
  offer:
    title: 开通会员，每月仅 ¥15
    buttons: [{ text: 以后再说 }, { text: 立即开通, on_tap: [{ set: { member: true } }] }]
  cancel:
    title: '要取消{{item.dish}}的订单吗？'
    buttons: [{ text: 再想想 }, { text: 确定取消, on_tap: [{ set: { 'orders.{{index}}.status': 已取消 } }] }]
