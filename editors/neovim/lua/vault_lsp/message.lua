local M = {}

---@param level integer
---@return fun(format: string, ...: any)
local function at(level)
  return function(format, ...)
    vim.notify('vault-lsp: ' .. format:format(...), level)
  end
end

M.info, M.warn, M.error = at(vim.log.levels.INFO), at(vim.log.levels.WARN), at(vim.log.levels.ERROR)

---@param number integer
---@param noun string
---@return string
function M.count(number, noun)
  return ('%d %s%s'):format(number, noun, number == 1 and '' or 's')
end

return M
