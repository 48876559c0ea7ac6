local t = ...

t.open('tour.ll')
local original = t.text()

t.go('%total = add')
t.keys('<Plug>(irls-move-up)')
t.contains(t.notices[#t.notices], '%term')
t.go('%value = load')
vim.cmd.IrlsMove(tostring(t.line('%empty = icmp')))
t.equal(#t.notices, 2)
t.equal(t.text(), original)

-- A count moves several steps, the cursor goes along, and one undo takes it all back.
local start = t.line('%next = add')
t.go('%next = add')
t.keys('2<Plug>(irls-move-up)')
t.equal({ t.line('%next = add'), vim.fn.line('.') }, { start - 2, start - 2 })
t.keys('u')
t.equal(t.text(), original)

local function marks()
  return vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_get_namespaces()['irls.move'], 0, -1, {})
end
local select = vim.ui.select
vim.ui.select = function(items, options, choose)
  assert(#marks() >= #items, 'each destination is marked')
  choose(vim.iter(items):find(function(item)
    return t.has(options.format_item(item), '%empty = icmp')
  end))
end
t.go('%scale = mul')
vim.cmd.IrlsMove()
t.equal(t.line('%scale = mul') + 1, t.line('%empty = icmp'))
t.equal(marks(), {})
vim.ui.select = select

t.go('%next = add')
t.act('Pick up')
t.wait('the destination hints', function()
  return t.has(t.hints('%slot = getelementptr'), '%next')
end)
t.go('%slot = getelementptr')
t.act('before here')
t.wait('the move', function()
  return t.line('%next = add') + 1 == t.line('%slot = getelementptr')
end)
