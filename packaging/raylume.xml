<?xml version="1.0" encoding="UTF-8"?>
<!-- The types in raylume.desktop that the shared database lacks. Endings that other programs use more, such as .json
     and .map, are left to them. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-nifti">
    <comment>NIfTI volume</comment>
    <glob pattern="*.nii"/>
    <glob pattern="*.nii.gz"/>
  </mime-type>
  <mime-type type="application/x-nrrd">
    <comment>NRRD volume</comment>
    <magic><match type="string" offset="0" value="NRRD000"/></magic>
    <glob pattern="*.nrrd"/>
    <glob pattern="*.nhdr"/>
  </mime-type>
  <mime-type type="application/x-metaimage">
    <comment>MetaImage volume</comment>
    <glob pattern="*.mha"/>
    <glob pattern="*.mhd"/>
  </mime-type>
  <mime-type type="application/x-mrc">
    <comment>MRC or CCP4 map</comment>
    <glob pattern="*.mrc"/>
    <glob pattern="*.mrcs"/>
    <glob pattern="*.ccp4"/>
    <glob pattern="*.map.gz"/>
  </mime-type>
  <mime-type type="application/x-vtk">
    <comment>VTK data</comment>
    <glob pattern="*.vtk"/>
    <glob pattern="*.vti"/>
  </mime-type>
  <mime-type type="image/x-ome-tiff">
    <comment>OME-TIFF stack</comment>
    <sub-class-of type="image/tiff"/>
    <glob pattern="*.ome.tif"/>
    <glob pattern="*.ome.tiff"/>
  </mime-type>
  <mime-type type="chemical/x-pdb">
    <comment>PDB structure</comment>
    <sub-class-of type="text/plain"/>
    <!-- Palm's files end in .pdb too, so the content decides. -->
    <magic>
      <match type="string" offset="0" value="HEADER    "/>
      <match type="string" offset="0" value="TITLE     "/>
      <match type="string" offset="0" value="REMARK "/>
      <match type="string" offset="0" value="CRYST1 "/>
      <match type="string" offset="0" value="MODEL     "/>
      <match type="string" offset="0" value="ATOM   "/>
    </magic>
    <glob pattern="*.pdb"/>
    <glob pattern="*.pdb.gz"/>
  </mime-type>
  <mime-type type="chemical/x-cif">
    <comment>CIF structure</comment>
    <glob pattern="*.cif"/>
    <glob pattern="*.cif.gz"/>
    <glob pattern="*.mmcif"/>
  </mime-type>
  <mime-type type="chemical/x-xyz">
    <comment>XYZ coordinates</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.xyz"/>
    <glob pattern="*.extxyz"/>
  </mime-type>
  <mime-type type="chemical/x-gro">
    <comment>GROMACS coordinates</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.gro"/>
  </mime-type>
  <mime-type type="chemical/x-lammps-dump">
    <comment>LAMMPS trajectory</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.lammpstrj"/>
  </mime-type>
</mime-info>
