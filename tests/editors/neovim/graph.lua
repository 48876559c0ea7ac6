local t = ...

t.open('tour.ll')
vim.cmd.IrlsGraph()
t.contains(t.notices[#t.notices], 'in a function')

t.go('%scale = mul')
vim.cmd('IrlsGraph!')
t.equal(vim.bo.filetype, 'dot')
t.go('udiv')
t.keys('<CR>')
t.equal(vim.fn.getline('.'), 'divide:')

local picture
vim.ui.open = function(path)
  picture = table.concat(vim.fn.readfile(path))
end
vim.cmd.IrlsGraph()
if vim.fn.executable('dot') == 1 then
  t.wait('the picture', function()
    return picture ~= nil
  end)
  t.contains(picture, '<svg')
else
  t.equal(vim.bo.filetype, 'dot')
end
