export const FILE_MANAGER_LITTER = /^(\.DS_Store|\._.*|Thumbs\.db|desktop\.ini)$/i
