import{a as K,b as J}from"./shared-3.js";import{a as Ze,b as _e,c as es,d as ss}from"./shared-4.js";import{a as is,b as os,c as rs}from"./shared-5.js";import{a as W}from"./shared-6.js";import{a as Ye}from"./shared-7.js";import{a as ts}from"./shared-8.js";import{a as we}from"./shared-12.js";import{a as $}from"./shared-13.js";import{a as x,b as j,c as be,d as se,f as Xe,j as H}from"./shared-14.js";import{$a as I,B as Ue,Ba as k,Ca as N,Da as U,Ga as n,Ha as fe,Ia as ge,K as ue,Ka as We,Na as E,Oa as V,Qa as g,S as Je,V as Ge,X as Le,_ as z,_a as P,a as p,ab as D,b as r,ba as Be,bb as ee,c,cb as _,db as Ke,e as d,eb as ve,fa as Ie,fb as $e,gb as Te,ha as ze,hb as Qe,ib as S,qa as He,t as Me,ua as t,y as he,ya as h,z as B}from"./shared-15.js";async function as(b,f,e){let i=`run_${f}_${e}`,o=b.hass.services.wcdcos?.[i],s=Object.entries(o?.fields??{}).filter(([,l])=>l.selector).map(([l,v])=>({...v,name:l,label:v.name}));s.length&&await Ze();let a=Object.fromEntries(s.map(l=>[l.name,l.default])),m=l=>{a=l.detail.value};await $(b,{title:`Run ${f}.${e}`,body:t`<p>${o?.description}</p>
      <ha-form .hass=${b.hass} .schema=${s} .data=${a} @value-changed=${m}
        .computeLabel=${l=>l.label} .computeHelper=${l=>l.description}></ha-form>`,confirm:"Run",submit:()=>ge(b.hass,i,a)})&&V(E("jobs"))}function ns({problem:b,workers:f}){return f===void 0?h:b?t`<span class="badge failed">${b.blocks?"Cannot run":"Has a problem"}</span>`:f?t`<span class="badge running">Started</span>`:t`<span class="badge">Idle</span>`}var ye,C,ls,cs,ds,Q=class extends j{constructor(){super(...arguments);c(this,C);c(this,ye,new g(this,["apps","jobs"],()=>n(this.hass,"apps.list",{})))}render(){let{value:e,error:i}=r(this,ye),o=e?.apps.find(({name:s})=>s===this.chosen)??e?.apps[0];return e?o?t`<div class="columns menu">
      <div class="card list">
        ${e.apps.map(s=>t`<div class="item">
            <a class="cover grow clip" href=${E("system","apps",s.name)} aria-current=${s===o}>${s.name}</a>
            ${ns(s)}
          </div>`)}
        ${this.hass.user.is_admin?t`<footer><button @click=${()=>this.attempt(()=>ge(this.hass,"reload",{}))}>${P(Be)}Reload apps</button></footer>`:h}
      </div>
      <div class="stack">${S(i)}${d(this,C,ls).call(this,o)}</div>
    </div>`:t`<div class="card">${D(Ge,"No app is open to you","An administrator can let you run an app's exports.")}</div>`:S(i)}};ye=new WeakMap,C=new WeakSet,ls=function(e){let{manifest:i}=e,o=Object.entries(e.exports);return t`
      <div class="card padded stack">
        <div class="row"><h2>${e.name}</h2>${ns(e)}</div>
        ${S(e.problem?.message)}
        ${e.name==="home"?t`<p>Owns the documents and sequences of automations. A sequence runs with the rights of whoever submitted it.</p>`:h}
        ${i?.description?t`<p>${i.description}</p>`:h}
        ${i&&e.name!=="home"?d(this,C,cs).call(this,e,i):h}
        ${d(this,C,ds).call(this,e)}
        ${i?t`<a href=${E("system","data",`app:${e.name}`)}>Its documents and files</a>`:h}
      </div>
      ${o.length?t`<div class="card list">
              <header><h3>Exports</h3></header>
              ${o.map(([s,{kind:a,description:m,allow:u}])=>t`<div class="item">
                  <div class="grow">
                    <p>${s} <span class="muted small">${a} · for ${u.join(", ")}</span></p>
                    <p class="muted small">${m}</p>
                  </div>
                  ${I(Le,`Run ${s}`,()=>this.attempt(()=>as(this,e.name,s)))}
                </div>`)}
            </div>`:h}`},cs=function(e,i){let o=ss(i),s=t`<span class="muted">Not set</span>`,a=Object.entries(i.settings).map(([l,{name:v}])=>{let w=e.settings?.[l];return[v??l,w==null?s:typeof w=="string"?w:JSON.stringify(w)]}),m=i.secrets.map(l=>[`Secret ${l}`,e.secrets_set?.includes(l)?"Set":s]),u=[...a,...m];return t`
      ${_("It may",o.length?t`<ul>${o.map(l=>t`<li>${l}</li>`)}</ul>`:t`<p>Do nothing but compute.</p>`)}
      ${u.length?_("Settings",t`${Ke(Object.fromEntries(u))}<a href=${We}>Change the settings</a>`):h}
      ${i.requirements.length?_("Packages",t`<code>${i.requirements.join("  \xB7  ")}</code>`):h}`},ds=function({functions:e={}}){let i=Object.entries(e).filter(([,{accepts:s}])=>Object.keys(s??{}).length),o=i.map(([s,{accepts:a}])=>t`<details><summary>${s}: ${Object.keys(a??{}).join(", ")}</summary>${ee(a)}</details>`);return i.length?_("Messages that its jobs accept",o):h},Q.styles=x,p([N()],Q.prototype,"chosen",2),Q=p([k("wcdcos-apps")],Q);var te,ie,ke,oe,G,De,ms,F=class extends j{constructor(){super(...arguments);c(this,G);this.who="";this.outcome="";c(this,te,new W(this));c(this,ie,new g(this,[],()=>K(this.hass)));c(this,ke,new g(this,["apps"],()=>n(this.hass,"apps.list",{})));c(this,oe,new g(this,["jobs","documents","files","messages"],()=>n(this.hass,"audit.list",r(this,G,De)),()=>r(this,G,De)))}render(){let e=r(this,oe).value,i=r(this,ie).value??[],o=[...i.filter(s=>!s.system_generated).map(({id:s})=>`user:${s}`),...(r(this,ke).value?.apps??[]).map(({name:s})=>`app:${s}`),"automations","voice","system"].map(s=>[s,J(s,i)]);return t`<div class="stack">
      <div class="row wrap">
        ${Object.entries({"":"All",allowed:"Allowed",denied:"Denied"}).map(([s,a])=>Te(a,s===this.outcome,()=>{this.outcome=s}))}
        ${$e("Who",[["","Anybody"],...o],this.who,s=>{this.who=s})}
        ${this.jobId&&Te(`Job ${this.jobId} \xD7`,!0,()=>V(E("system","audit")))}
      </div>
      ${S(r(this,oe).error)}
      ${e&&t`<div class="card list">
          ${e.entries.length?h:D(ze,"No entries","Every change, denial and read of a secret is listed here. Try another filter.")}
          ${e.entries.map(s=>d(this,G,ms).call(this,s))} ${r(this,te).render(e.cursor)}
        </div>`}
    </div>`}};te=new WeakMap,ie=new WeakMap,ke=new WeakMap,oe=new WeakMap,G=new WeakSet,De=function(){return r(this,te).at({job_id:this.jobId,who:this.who||void 0,outcome:this.outcome||void 0,limit:50})},ms=function({at:e,who:i,syscall:o,scope:s,job_id:a,outcome:m,detail:u}){let l=Object.entries(u).map(([v,w])=>`${v}: ${typeof w=="string"?w:JSON.stringify(w)}`);return t`<div class="item">
      <div class="grow">
        <p>
          ${m==="denied"?t`<span class="badge failed">Denied</span>`:h}
          ${J(i,r(this,ie).value)} <code>${o}</code> ${a&&we(a)}
        </p>
        <p class="muted small">${[s,...l].filter(Boolean).join(" \xB7 ").slice(0,600)}</p>
      </div>
      <span class="end muted small">${H(this.hass,e)}</span>
    </div>`},F.styles=x,p([N()],F.prototype,"jobId",2),p([U()],F.prototype,"who",2),p([U()],F.prototype,"outcome",2),F=p([k("wcdcos-audit")],F);var _s=50,Se,xe,je,q,ps,hs,Re,X=class extends j{constructor(){super(...arguments);c(this,q);c(this,Se,new g(this,[],()=>K(this.hass)));c(this,xe,new g(this,["jobs"],()=>n(this.hass,"messages.interfaces",{})));c(this,je,new g(this,["messages"],()=>d(this,q,ps).call(this),()=>this.chosen))}render(){let{value:e,error:i}=r(this,je);if(!e)return S(i);let{channels:o,open:s,messages:a}=e,m=r(this,xe).value?.interfaces.slice(0,_s)??[];return t`<div class="columns menu">
      <div class="stack">
        <div class="card list">
          ${o.map(({channel:u,messages:l})=>t`<div class="item">
              <a class="cover grow clip" href=${E("system","channels",u)} aria-current=${u===s}>${u}</a>
              <span class="muted small">${be(this.hass,l)}</span>
            </div>`)}
          <footer><button @click=${()=>d(this,q,Re).call(this,s)}>${P(Ie)}Publish</button></footer>
        </div>
        ${m.length?t`<div class="card list"><header><h4>Jobs that accept messages</h4></header>${m.map(u=>d(this,q,hs).call(this,u))}</div>`:h}
      </div>
      <div class="card list">
        ${a.length?h:D(Je,"No messages","Publish one here, with the action wcdcos.publish_message, or from an app.")}
        ${a.map(({sender:u,at:l,message:v})=>t`<div class="padded">
            ${_(`${H(this.hass,l)} \xB7 ${J(u,r(this,Se).value)}`,ee(v))}
          </div>`)}
      </div>
    </div>`}};Se=new WeakMap,xe=new WeakMap,je=new WeakMap,q=new WeakSet,ps=async function(){let{channels:e=[]}=await n(this.hass,"messages.channels",{}),i=this.chosen??e[0]?.channel,{messages:o=[]}=i?await n(this.hass,"messages.channels",{channel:i}):{};return{channels:e,open:i,messages:o}},hs=function({job_id:e,channel:i,accepts:o,...s}){return t`<div class="item">
      <div class="grow"><p>${s.function} ${we(e)}</p><p class="muted small">${Object.keys(o).join(", ")}</p></div>
      ${I(Ie,`Send a message to ${e}`,()=>d(this,q,Re).call(this,i,o))}
    </div>`},Re=function(e="",i){$(this,{title:"Publish a message",body:t`<label>Channel <input name="channel" required .value=${e} /></label>
        ${i&&_("It accepts",ee(i))}
        <label>Message as JSON <textarea name="text" rows="6" spellcheck="false">{}</textarea></label>`,confirm:"Publish",submit:async({channel:o="",text:s=""})=>n(this.hass,"messages.publish",{channel:o,message:JSON.parse(s)})})},X.styles=x,p([N()],X.prototype,"chosen",2),X=p([k("wcdcos-channels")],X);function Ds(b,f){if(Number.isInteger(f)&&!Number.isSafeInteger(f))throw new Error("A number in it is too large for a browser to keep exact. Write it in quotes.");return f}var re,ae,O,Oe,qe,us,Ve,fs,M=class extends j{constructor(){super(...arguments);c(this,O);this.scope="";this.collection="";this.search="";c(this,re,new W(this));c(this,ae,new g(this,["documents"],()=>ts(this.hass,r(this,O,qe)),()=>r(this,O,qe)))}render(){let e=r(this,ae).value,i=this.search?"Try other words.":"Add one here, or with the action wcdcos.put_document.";return t`<div class="stack">
      <div class="row">
        ${ve(`Search ${this.collection}`,o=>{this.search=o})}
        <button class="primary" @click=${()=>d(this,O,Ve).call(this)}>${P(z)}Add</button>
      </div>
      ${S(r(this,ae).error)}
      ${e&&t`<div class="card list">
          ${e.documents.length?h:D(he,"No documents",i)}
          ${e.documents.map((o,s)=>d(this,O,us).call(this,o,e.versions[s]??0))}
          ${r(this,re).render(e.cursor,e.total?se(this.hass,e.total,"document"):"")}
        </div>`}
    </div>`}};re=new WeakMap,ae=new WeakMap,O=new WeakSet,Oe=function(){return{scope:this.scope,collection:this.collection}},qe=function(){return r(this,re).at({...r(this,O,Oe),search:this.search,limit:50,with_total:!0})},us=function(e,i){let{id:o,...s}=e;return t`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${()=>d(this,O,Ve).call(this,e,i)}>${o}</button>
        <div class="clip muted"><code>${JSON.stringify(s).slice(0,300)}</code></div>
      </div>
      ${I(B,`Delete ${o}`,()=>d(this,O,fs).call(this,o,i))}
    </div>`},Ve=function(e,i=0){let{id:o,...s}=e??{id:void 0};$(this,{title:o??"New document",body:t`${o?h:t`<label>Id <input name="id" required /></label>`}
        <label>Data as JSON <textarea name="text" rows="16" spellcheck="false" .value=${JSON.stringify(s,null,2)}></textarea></label>`,confirm:"Save",submit:async({id:a="",text:m=""})=>n(this.hass,"documents.put",{...r(this,O,Oe),id:o??a,data:JSON.parse(m,Ds),if_version:i})})},fs=function(e,i){$(this,{title:`Delete ${e}?`,body:t`<p>This cannot be undone.</p>`,confirm:"Delete",danger:!0,submit:()=>n(this.hass,"documents.delete",{...r(this,O,Oe),id:e,if_version:i})})},M.styles=x,p([N()],M.prototype,"scope",2),p([N()],M.prototype,"collection",2),p([U()],M.prototype,"search",2),M=p([k("wcdcos-document-list")],M);var gs=512*1024;async function vs(b,f){let{hass:e}=b,{size:i,sha256:o}=await n(e,"files.open",f);if(i>gs)throw new Error("This file is too large to edit here. Download it.");let s=Uint8Array.from(atob(await n(e,"files.read",{...f,offset:0,sha256:o})),m=>m.charCodeAt(0)),a=new TextDecoder("utf-8",{ignoreBOM:!0}).decode(s);if(a.includes("\uFFFD")||a.includes("\0"))throw new Error("This file is not UTF-8 text. Download it.");await $(b,{title:f.path,body:t`<label>Content <textarea name="text" rows="18" spellcheck="false" .value=${a}></textarea></label>`,confirm:"Save",async submit({text:m=""}){let u=new TextEncoder().encode(m.replace(/\r?\n/g,a.includes(`\r
`)?`\r
`:`
`));if(u.length>4*gs)throw new Error("This is too much text to save here. Upload it as a file.");if((await n(e,"files.open",f)).sha256!==o)throw new Error("The file has changed since you opened it. Copy your changes and open it again.");let l=btoa(Array.from(u,w=>String.fromCharCode(w)).join("")),v=await n(e,"files.stage",{scope:f.scope,data:l});await n(e,"files.write",{...f,upload:v})}})}var Ce=50,ne,le,R,$s,bs,ws,ys,L=class extends j{constructor(){super(...arguments);c(this,R);this.scope="";this.search="";c(this,ne,new W(this));c(this,le,new g(this,["files"],()=>d(this,R,$s).call(this)))}render(){let e=r(this,le).value?.filter(({path:o})=>o.toLowerCase().includes(this.search.toLowerCase())),i=Number(r(this,ne).at({search:this.search}).cursor??0);return t`<div class="stack">
      <div class="row">
        ${ve("Search file names",o=>{this.search=o})}
        <button class="primary" @click=${()=>rs(o=>d(this,R,ws).call(this,o))}>${P(He)}Upload</button>
      </div>
      ${S(r(this,le).error)}
      ${e&&t`<div class="card list">
          ${e.length?h:D(ue,"No files",this.search?"Try other words.":"Upload one, or let a job write one.")}
          ${e.slice(i,i+Ce).map(o=>d(this,R,bs).call(this,o))}
          ${r(this,ne).render(e[i+Ce]&&String(i+Ce),e.length?se(this.hass,e.length,"file"):"")}
        </div>`}
    </div>`}};ne=new WeakMap,le=new WeakMap,R=new WeakSet,$s=async function(){let e=[],i;do{let o=await n(this.hass,"files.list",{scope:this.scope,cursor:i});e.push(...o.files),i=o.cursor??void 0}while(i);return e},bs=function({path:e,size:i,modified:o}){let{hass:s,scope:a}=this;return t`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${()=>this.attempt(()=>vs(this,{scope:a,path:e}))}>${e}</button>
        <div class="muted small">${Xe(s,i)} · ${H(s,o*1e3)}</div>
      </div>
      ${I(Ue,`Download ${e}`,()=>this.attempt(()=>os(s,a,e)))}
      ${I(B,`Delete ${e}`,()=>d(this,R,ys).call(this,e))}
    </div>`},ws=function(e){let i=new Set(e);$(this,{title:`Upload ${se(this.hass,e.length,"file")}`,body:t`<label>Folder <input name="folder" placeholder="None" /></label>`,confirm:"Upload",submit:async({folder:o=""})=>{for(let s of i)await is(this.hass,this.scope,o.trim(),s),i.delete(s)}})},ys=function(e){$(this,{title:`Delete ${e}?`,body:t`<p>This cannot be undone.</p>`,confirm:"Delete",danger:!0,submit:()=>n(this.hass,"files.delete",{scope:this.scope,path:e})})},L.styles=x,p([N()],L.prototype,"scope",2),p([U()],L.prototype,"search",2),L=p([k("wcdcos-file-list")],L);var Ne,Ee,A,ce,ks,Ss,xs,Y=class extends j{constructor(){super(...arguments);c(this,A);this.path=[];c(this,Ne,new g(this,["apps"],()=>n(this.hass,"apps.list",{})));c(this,Ee,new g(this,["documents"],()=>d(this,A,ks).call(this),()=>r(this,A,ce)))}render(){let[e,{value:i,error:o}]=[r(this,A,ce),r(this,Ee)],s=i?.scope===e?i.collections:void 0,[,a,m]=this.path,u=a==="files"?void 0:m??s?.[0]?.name,l=r(this,Ne).value?.apps.map(y=>`app:${y.name}`)??[],v=[...new Set(["app:home",...l,e])].map(y=>[y,y]),w=(y,As,Is,Ts,Fe)=>t`<div class="item" style="min-height: 44px">
        <span class="muted">${P(y)}</span>
        <a class="cover grow clip" href=${E("system","data",e,...Is)} aria-current=${Ts}>${As}</a>
        <span class="muted small">${Fe===void 0?"":be(this.hass,Fe)}</span>
      </div>`;return t`<div class="columns menu">
      <div class="stack">
        ${$e("Scope",[...v,["","Another scope\u2026"]],e,y=>d(this,A,Ss).call(this,y))}
        <div class="card list">
          ${w(ue,"Files",["files"],!u)}
          ${s?.map(y=>w(he,y.name,["documents",y.name],y.name===u,y.documents))}
          <footer><button @click=${d(this,A,xs)}>${P(z)}New collection</button></footer>
        </div>
      </div>
      ${s?Ye(`${e}/${u}`,u?t`<wcdcos-document-list .hass=${this.hass} .scope=${e} .collection=${u}></wcdcos-document-list>`:t`<wcdcos-file-list .hass=${this.hass} .scope=${e}></wcdcos-file-list>`):S(o)}
    </div>`}};Ne=new WeakMap,Ee=new WeakMap,A=new WeakSet,ce=function(){return this.path[0]??"app:home"},ks=async function(){let e=r(this,A,ce),i=await fe(this.hass,"documents.read",e);return{scope:e,collections:i?(await n(this.hass,"documents.collections",{scope:e})).collections:[]}},Ss=async function(e){if(e)return V(E("system","data",e));await $(this,{title:"Open a scope",body:t`<label>Scope <input name="scope" required placeholder="app:garden, pipeline:p12 or process:j12" /></label>`,confirm:"Open",submit:async({scope:i=""})=>V(E("system","data",i.trim()))}),this.requestUpdate()},xs=function(){$(this,{title:"New collection",body:t`<label>Name <input name="name" required /><span class="muted small">It exists once it has a document.</span></label>`,confirm:"Open",submit:async({name:e=""})=>V(E("system","data",r(this,A,ce),"documents",e.trim()))})},Y.styles=x,p([N({attribute:!1})],Y.prototype,"path",2),Y=p([k("wcdcos-data")],Y);var Rs={admins:"Home Assistant's administrators. They may do everything.",automations:"Actions that are called with no user.",users:"All other users of Home Assistant.",voice:"Assist, when the speaker is not known."},me,Pe,pe,T,js,Os,Ns,Es,Ps,de=class extends j{constructor(){super(...arguments);c(this,T);c(this,me,new g(this,[],()=>K(this.hass)));c(this,Pe,new g(this,["apps"],()=>n(this.hass,"apps.list",{})));c(this,pe,new g(this,[],()=>n(this.hass,"groups.list",{})))}render(){return t`<div class="stack">
      <div class="row">
        <p class="grow muted">A grant lets a group do one thing. Apps get theirs from app.yaml alone.</p>
        <button class="primary" @click=${d(this,T,Os)}>${P(z)}New group</button>
      </div>
      ${S(r(this,pe).error)}
      <div class="tiles">${r(this,pe).value?.groups.map(e=>d(this,T,js).call(this,e))}</div>
    </div>`}};me=new WeakMap,Pe=new WeakMap,pe=new WeakMap,T=new WeakSet,js=function({name:e,built_in:i,members:o,grants:s}){let{hass:a}=this,m=(v,w,y)=>t`<div class="row"><p class="grow">${v}</p>${y&&I(Me,`${w}: ${v}`,()=>this.attempt(y))}</div>`,u=s.map(({capability:v,target:w,built_in:y})=>m(es(v,w),"Revoke",y?void 0:()=>n(a,"groups.revoke",{group:e,capability:v,target:w}))),l=o.map(v=>m(J(`user:${v}`,r(this,me).value),"Remove",()=>n(a,"groups.remove_member",{group:e,user:v})));return t`<section class="card padded stack" aria-label=${e}>
      <div class="row">
        <h3 class="grow">${e}</h3>
        ${i?t`<span class="badge">Built in</span>`:I(B,`Delete ${e}`,()=>d(this,T,Ns).call(this,e))}
      </div>
      ${i?t`<p class="muted">${Rs[e]}</p>`:h}
      ${l.length?_("Members",l):h}
      ${u.length?_("May",u):h}
      <div class="row" style="margin-top: auto">
        ${i?h:t`<button @click=${()=>d(this,T,Es).call(this,e)}>Add member</button>`}
        ${e==="admins"?h:t`<button @click=${()=>d(this,T,Ps).call(this,e)}>Add grant</button>`}
      </div>
    </section>`},Os=function(){$(this,{title:"New group",body:t`<label>Name <input name="group" required placeholder="family" /></label>`,confirm:"Create",submit:({group:e=""})=>n(this.hass,"groups.create",{group:e})})},Ns=function(e){$(this,{title:`Delete ${e}?`,body:t`<p>Its members lose its grants.</p>`,confirm:"Delete",danger:!0,submit:()=>n(this.hass,"groups.delete",{group:e})})},Es=function(e){let i=r(this,me).value?.filter(o=>!o.system_generated)??[];$(this,{title:`Add to ${e}`,body:t`<label>User <select name="user">${i.map(({id:o,name:s})=>t`<option value=${o}>${s}</option>`)}</select></label>`,confirm:"Add",submit:({user:o=""})=>n(this.hass,"groups.add_member",{group:e,user:o})})},Ps=function(e){let o=(r(this,Pe).value?.apps??[]).flatMap(({name:s,exports:a})=>[`app:${s}`,...Object.keys(a).map(m=>`${s}.${m}`)]);$(this,{title:`Let ${e}`,body:t`<label>Capability <select name="capability">
          ${Object.entries(_e).map(([s,a])=>t`<option value=${s}>${a.replace("{}","\u2026")}</option>`)}
        </select></label>
        <label>On <input name="target" list="targets" autocomplete="off" />
          <span class="muted small">A scope such as app:garden, an export, a channel, or * for all.</span>
        </label>
        <datalist id="targets">${["*",...o].map(s=>t`<option value=${s}></option>`)}</datalist>`,confirm:"Grant",submit:async({capability:s="",target:a=""})=>{let m=_e[s]?.includes("{}");if(m&&!a.trim())throw new Error("Say what it is granted on.");await n(this.hass,"groups.grant",{group:e,capability:s,target:m?a.trim():"*"})}})},de.styles=x,de=p([k("wcdcos-groups")],de);var Ae,Z=class extends j{constructor(){super(...arguments);this.path=[];c(this,Ae,new g(this,[],()=>fe(this.hass,"audit.read")))}render(){let{hass:e}=this,i={apps:"Apps",data:"Data",channels:"Channels",...e.user.is_admin&&{groups:"Groups"},...(e.user.is_admin||r(this,Ae).value)&&{audit:"Audit"}},[o="",...s]=this.path,a=Object.hasOwn(i,o)?o:"apps",m={apps:t`<wcdcos-apps .hass=${e} .chosen=${s[0]}></wcdcos-apps>`,data:t`<wcdcos-data .hass=${e} .path=${s}></wcdcos-data>`,channels:t`<wcdcos-channels .hass=${e} .chosen=${s[0]}></wcdcos-channels>`,groups:t`<wcdcos-groups .hass=${e}></wcdcos-groups>`,audit:t`<wcdcos-audit .hass=${e} .jobId=${s[0]}></wcdcos-audit>`};return t`<div class="page stack">${Qe("system",i,a)}${m[a]}</div>`}};Ae=new WeakMap,Z.styles=x,p([N({attribute:!1})],Z.prototype,"path",2),Z=p([k("wcdcos-system")],Z);export{Z as System};
