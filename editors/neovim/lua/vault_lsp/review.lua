-- The buffer in which a plan is read, and then applied or dropped.
local buffers = require('vault_lsp.buffers')
local message = require('vault_lsp.message')

local M = {}

---@class vault_lsp.LinkChange
---@field source string
---@field line integer
---@field link string
---@field before? string|vim.NIL
---@field after? string|vim.NIL

---@class vault_lsp.Review
---@field plan { operation_id: string, approval_sha256: string, changed_paths: string[] }
---@field diff string
---@field linkImpact table<string, vault_lsp.LinkChange[]>
---@field files vault_lsp.ChangedFile[]
---@field destructive { message: string }[]
---@field warnings string[]

local IMPACTS = {
  { 'broken', 'Links that would break' },
  { 'ambiguous', 'Links that would become ambiguous' },
  { 'retargeted', 'Links that would lead elsewhere' },
  { 'fixed', 'Links that would be fixed' },
}

---@param change vault_lsp.LinkChange
---@return string
local function describe(change)
  local function target(path)
    return type(path) == 'string' and path or 'nothing'
  end
  return ('%s:%d: %s (%s -> %s)'):format(
    change.source,
    change.line,
    change.link,
    target(change.before),
    target(change.after)
  )
end

---@param title string
---@param review vault_lsp.Review
---@param unsaved string[]
---@return string[]
local function summary(title, review, unsaved)
  local lines =
    { ('%s (%s)'):format(title, message.count(#review.files, 'file')), 'Press a to apply, q to cancel.', '' }
  local function add(line)
    table.insert(lines, line)
  end
  for _, concern in ipairs(review.destructive) do
    add(concern.message)
  end
  for _, warning in ipairs(review.warnings) do
    add('Warning: ' .. warning)
  end
  if #unsaved > 0 then
    add('Warning: the plan does not see unsaved changes in ' .. table.concat(unsaved, ', '))
  end
  local before_impact = #lines
  for _, impact in ipairs(IMPACTS) do
    local changes = review.linkImpact[impact[1]]
    if #changes > 0 then
      add(('%s: %d'):format(impact[2], #changes))
    end
    for _, change in ipairs(changes) do
      add('  ' .. describe(change))
    end
  end
  if #lines == before_impact then
    add('Every link keeps its meaning.')
  end
  -- The mark makes each line a comment, so that no name can pass for a part of the diff.
  return vim.tbl_map(function(line)
    return vim.trim('# ' .. vim.fn.strtrans(line))
  end, lines)
end

---@param vault vault_lsp.Vault
---@param review vault_lsp.Review
---@return boolean
local function refuse_unsaved(vault, review)
  local unsaved = vim.tbl_filter(function(path)
    return vim.list_contains(review.plan.changed_paths, path)
  end, buffers.unsaved(vault))
  if #unsaved > 0 then
    message.error('%s has unsaved changes; save with :wall, then run the command again', table.concat(unsaved, ', '))
  end
  return #unsaved > 0
end

---@param vault vault_lsp.Vault
---@param review vault_lsp.Review
local function apply(vault, review)
  if refuse_unsaved(vault, review) then
    return
  end
  local approval = { operationId = review.plan.operation_id, approvedPlanSha256 = review.plan.approval_sha256 }
  vault:run('vault.transaction.apply', approval, function(result)
    buffers.follow(vault, review.files)
    message.info('changed %s; :Vault undo takes it back', message.count(#review.files, 'file'))
    for _, kept in ipairs(result.kept or {}) do
      message.warn('%s', kept)
    end
  end)
end

--- Nothing is written unless the user then says so.
---@param vault vault_lsp.Vault
---@param title string
---@param review vault_lsp.Review
function M.open(vault, title, review)
  if refuse_unsaved(vault, review) then
    return
  end
  local lines = summary(title, review, buffers.unsaved(vault))
  table.insert(lines, '')
  vim.list_extend(lines, vim.split((review.diff:gsub('\n$', '')), '\n'))

  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, 'vault-lsp://review/' .. buffer)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.bo[buffer].modifiable, vim.bo[buffer].bufhidden = false, 'wipe'
  local origin = vim.api.nvim_get_current_win()
  vim.cmd('tab sbuffer ' .. buffer)
  vim.bo[buffer].filetype = 'diff'

  local function close()
    vim.api.nvim_buf_delete(buffer, { force = true })
    vim.fn.win_gotoid(origin)
  end
  vim.keymap.set('n', 'q', close, { buffer = buffer, nowait = true, desc = 'Cancel the plan' })
  vim.keymap.set('n', 'a', function()
    close()
    apply(vault, review)
  end, { buffer = buffer, nowait = true, desc = 'Apply the plan' })
end

return M
