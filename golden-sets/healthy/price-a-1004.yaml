version: 1
task: Đơn hàng A-1004 của tôi hết bao nhiêu tiền?
expect:
  answer: true
  findings: none
  tools:
    writes: []
