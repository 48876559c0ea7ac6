local t = ...

t.open('tour.ll')
local original = t.text()

local function cut(range, title)
  vim.cmd('messages clear')
  local before, said = t.text(), #t.notices
  vim.ui.select = function(items, options, choose)
    for _, item in ipairs(items) do
      t.contains(options.format_item(item), 'changes behaviour')
    end
    choose(vim.iter(items):find(function(item)
      return t.has(options.format_item(item), title)
    end))
  end
  vim.cmd(range .. 'IrlsCut')
  t.wait(title, function()
    return t.text() ~= before or t.has(vim.fn.execute('messages'), 'nothing to remove') or #t.notices > said
  end)
end

t.go('br i1 %empty')
t.act('Always branch to %done')
t.wait('the fold', function()
  return t.line('loop:') == 0
end)
t.contains(t.text(), '%result = phi i64 [ 0, %entry ]\n')
t.keys('u')
t.equal(t.text(), original)

cut(('%d,%d'):format(t.line('%scale = mul'), t.line('%term = mul')), 'Delete 2 instructions')
t.contains(t.text(), '%total = add i64 %sum, poison')

t.go('%total = add')
cut('', 'Keep only @scaled_mean')
t.equal({ t.line('@buffers'), t.line('@malloc'), t.line('define i64 @scaled_mean') > 0 }, { 0, 0, true })

t.go('%total = add')
cut('', 'Strip debug info')
t.contains(vim.fn.execute('messages') .. table.concat(t.notices), 'nothing to remove')

-- Every cut in turn, as in VS Code.
local folder = vim.fs.dirname(vim.env.DRIVER)
local script = vim.json.decode(table.concat(vim.fn.readfile(folder .. '/cuts.json')))
vim.fn.writefile(vim.fn.readfile(folder .. '/cuts.ll'), 'cuts.ll')
t.open('cuts.ll')
for _, step in ipairs(script.steps) do
  t.contains(t.text(), step.gone)
  t.go(step.line, step.word)
  cut('', step.title)
  t.equal({ step.title, t.line(step.gone) }, { step.title, 0 })
end
t.equal(vim.fn.getline(1, '$'), script.result)
