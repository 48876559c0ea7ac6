-- Runs one scenario of neovim/, handing it the functions below, and quits with its outcome.

local t = { notices = {} }

vim.notify = function(message)
  table.insert(t.notices, message)
end

function t.wait(what, condition)
  assert(vim.wait(60000, condition, 20), 'gave up waiting for ' .. what)
end

function t.equal(actual, expected)
  assert(vim.deep_equal(actual, expected), ('%s is not %s'):format(vim.inspect(actual), vim.inspect(expected)))
end

function t.has(text, part)
  return text:find(part, 1, true) ~= nil
end

function t.contains(text, part)
  assert(t.has(text, part), ('%q lacks %q'):format(text, part))
end

function t.text()
  return table.concat(vim.fn.getline(1, '$'), '\n')
end

function t.wait_for_status(words)
  t.wait(words, function()
    return require('irls').status() == 'irls: ' .. words
  end)
end

function t.open(name)
  vim.cmd.edit(name)
  t.wait_for_status('up to date')
end

--- The number of the first line that holds `text`, or 0.
function t.line(text)
  return vim.fn.match(vim.fn.getline(1, '$'), '\\V' .. text) + 1
end

function t.go(text, word)
  assert(t.line(text) > 0, 'no line holds ' .. text)
  vim.fn.cursor(t.line(text), (vim.fn.getline(t.line(text)):find(word or text, 1, true)))
end

--- The hints on the line that holds `text`, as one string.
function t.hints(text)
  local labels = {}
  for _, found in ipairs(vim.lsp.inlay_hint.get({ bufnr = 0 })) do
    local label = found.inlay_hint.label
    if found.inlay_hint.position.line + 1 == t.line(text) then
      for _, part in ipairs(type(label) == 'string' and { { value = label } } or label) do
        table.insert(labels, part.value)
      end
    end
  end
  return table.concat(labels, ' ')
end

function t.wait_for_hint(text, hint)
  t.wait(hint .. ' on ' .. text, function()
    return t.has(t.hints(text), hint)
  end)
end

function t.wait_for_remark(text, code)
  t.wait(code .. ' on ' .. text, function()
    return vim.iter(vim.diagnostic.get(0, { lnum = t.line(text) - 1 })):any(function(diagnostic)
      return diagnostic.code == code
    end)
  end)
end

--- Runs the one code action at the cursor whose title holds `title`.
function t.act(title)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return t.has(action.title, title)
    end,
  })
end

function t.keys(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'mx', false)
end

local passed, failure = xpcall(assert(loadfile(vim.env.SCENARIO)), debug.traceback, t)
if passed then
  io.stdout:write('passed')
  vim.cmd('qall!')
else
  io.stderr:write(failure, '\nnotices: ', vim.inspect(t.notices), '\n', t.text(), '\n')
  vim.cmd('cquit 1')
end
