actions:
  upload_file:
    name: Upload file
    description: Stores a file among the files of a scope, and returns its path.
    icon: mdi:file-upload-outline
    fields:
      file:
        name: File
        description: The file to store, of up to 100 MiB.
        required: true
        selector: {file: {accept: "*/*"}}
      folder:
        name: Folder
        description: Where to put it, under its own name. If that name is taken, it gets a number.
        example: statements/checking
        selector: {text: {}}
      path:
        name: Path
        description: Instead of a folder, the exact path. A file that is there is replaced.
        example: statements/checking/may.csv
        selector: {text: {}}
      scope: {use: scope}
  get_files:
    name: Get files
    description: Returns the paths, sizes and times of the files of a scope.
    icon: mdi:folder-outline
    fields:
      folder:
        name: Folder
        description: Only the files in and below this folder.
        example: statements
        selector: {text: {}}
      cursor: {use: cursor}
      scope: {use: scope}
  delete_file:
    name: Delete file
    description: Deletes a file of a scope.
    icon: mdi:file-remove-outline
    fields:
      path:
        name: Path
        description: The file's path within its scope.
        required: true
        example: statements/checking/may.csv
        selector: {text: {}}
      scope: {use: scope}
