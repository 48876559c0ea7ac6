-- :IrlsWhy. Lists each diagnostic on the cursor's line, followed by its chain of causes, or else the hover's causes.

local server = require('irls.server')

local M = {}

local function item(location, message, encoding)
  require('irls.bitcode').load_named(location)
  return vim.tbl_extend('force', vim.lsp.util.locations_to_items({ location }, encoding)[1], { text = message })
end

--- The lines of the hover that link to a place, in their order.
local function explained(client)
  local asked = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local reply, items = client:request_sync('textDocument/hover', asked, server.TIMEOUT_MS, 0), {}
  for line in (vim.tbl_get(reply or {}, 'result', 'contents', 'value') or ''):gmatch('[^\n]+') do
    local uri, number, after = line:match('^%- %[.-%]%((%S-)#L(%d+)%): (.*)')
    if not uri then
      after, uri, number = line:match('^(.*) %(%[.-%]%((%S-)#L(%d+)%)%)$')
    end
    if uri then
      local start = { line = tonumber(number) - 1, character = 0 }
      local text = after:gsub('\\(%p)', '%1')
      table.insert(items, item({ uri = uri, range = { start = start, ['end'] = start } }, text, client.offset_encoding))
    end
  end
  return items
end

function M.show()
  local client, place, items = server.client(0), server.cursor(), {}
  local has_causes = false
  for _, diagnostic in ipairs(client and vim.diagnostic.get(0, { lnum = place.line }) or {}) do
    local sent = vim.tbl_get(diagnostic, 'user_data', 'lsp')
    if sent then
      table.insert(items, item({ uri = place.uri, range = sent.range }, sent.message, client.offset_encoding))
      -- One at a time, since `locations_to_items` sorts by position and a chain has its own order.
      for _, cause in ipairs(sent.relatedInformation or {}) do
        has_causes = true
        table.insert(items, item(cause.location, cause.message, client.offset_encoding))
      end
    end
  end
  if client and not has_causes then
    vim.list_extend(items, explained(client))
  end
  if #items == 0 then
    return vim.notify('irls has no remark or error on this line.')
  end
  vim.fn.setloclist(0, {}, ' ', { title = ('irls: why, for line %d'):format(place.line + 1), items = items })
  vim.cmd.lopen({ count = math.min(#items + 1, 10) })
end

return M
