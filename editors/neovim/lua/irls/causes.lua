-- :IrlsWhy. Lists each diagnostic on the cursor's line, followed by its chain of causes.

local server = require('irls.server')

local M = {}

local function item(location, message, encoding)
  return vim.tbl_extend('force', vim.lsp.util.locations_to_items({ location }, encoding)[1], { text = message })
end

function M.show()
  local client, place, items = server.client(0), server.cursor(), {}
  for _, diagnostic in ipairs(client and vim.diagnostic.get(0, { lnum = place.line }) or {}) do
    local sent = vim.tbl_get(diagnostic, 'user_data', 'lsp')
    if sent then
      table.insert(items, item({ uri = place.uri, range = sent.range }, sent.message, client.offset_encoding))
      -- One at a time, since `locations_to_items` sorts by position and a chain has its own order.
      for _, cause in ipairs(sent.relatedInformation or {}) do
        table.insert(items, item(cause.location, cause.message, client.offset_encoding))
      end
    end
  end
  if #items == 0 then
    return vim.notify('irls has no remark or error on this line.')
  end
  vim.fn.setloclist(0, {}, ' ', { title = ('irls: why, for line %d'):format(place.line + 1), items = items })
  vim.cmd.lopen({ count = math.min(#items + 1, 10) })
end

return M
