-- Saves a test in Neovim once `cupel lsp` is idle, and says what follows in the words of `cupel run --watch`.
local cupel, file, next_text = arg[1], arg[2], arg[3]
local patience = 60 * 60 * 1000

local function say(line)
  io.stdout:write(line, '\n')
  io.stdout:flush()
end

---@return table<string, boolean> ids Those of the mutants that the editor shows.
local function shown()
  local ids = {}
  for _, diagnostic in ipairs(vim.diagnostic.get()) do
    for _, id in ipairs(vim.tbl_get(diagnostic, 'user_data', 'lsp', 'data', 'ids') or {}) do
      ids[id] = true
    end
  end
  return ids
end

local idle, previewing, before = false, false, {}
vim.api.nvim_create_autocmd('LspProgress', {
  callback = function(event)
    local value = event.data.params.value
    idle = value.kind == 'end'
    if previewing and (value.message or ''):find('^The tests miss') then
      previewing = false
      say('mutation.')
    end
  end,
})
vim.api.nvim_create_autocmd('DiagnosticChanged', {
  callback = function()
    local now = shown()
    for id in pairs(before) do
      if previewing and not now[id] then
        say(id .. ' killed by the test, after the save')
      end
    end
    before = now
  end,
})

-- Neovim tells of diagnostics only in the buffers that it has loaded.
for source in pairs(vim.json.decode(table.concat(vim.fn.readfile('.cupel/mutation.json'), '\n')).files) do
  vim.fn.bufload(vim.fn.bufadd(source))
end
vim.cmd.edit(file)
vim.lsp.start({ name = 'cupel', cmd = { cupel, 'lsp' }, root_dir = vim.fn.getcwd() })
assert(vim.wait(patience, function() return idle end, 10), 'the server never got ready')

vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.fn.readfile(next_text))
idle, previewing, before = false, true, shown()
say('Watching')
vim.cmd('silent write')
assert(vim.wait(patience, function() return idle and not previewing end, 10), 'no results came')
