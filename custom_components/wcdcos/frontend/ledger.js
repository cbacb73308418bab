import{a as Ne}from"./shared-9.js";import{b as Xt,d as Ee}from"./shared-10.js";import{j as Te}from"./shared-11.js";import{a as Ie}from"./shared-12.js";import{a as I}from"./shared-13.js";import{a as Tt}from"./shared-14.js";import{a as V,b as C,c as H,d as Ce,e as Oe,f as y,g as je,h as dt,i as It,j as wt,k as Y,l as Et,m as Z,n as Pe,q as Ct,r as Fe,u as Me,v as Ve,w as He,x as De,y as qe}from"./shared-15.js";import{a as q,b as ht}from"./shared-16.js";import{a as Re,b as w,c as E,f as x,h as Ae,i as N,j as T}from"./shared-17.js";import{$a as ue,Bb as fe,Cb as ve,D as lt,Db as $e,Eb as L,Fb as mt,Gb as D,Hb as Nt,Jb as k,N as me,P as he,Tb as J,Ub as ye,Vb as it,Wa as pe,Wb as we,Xb as be,Yb as ke,Zb as _e,_b as xe,a as u,ac as Se,b as g,bc as U,c as v,e as n,eb as ge,ka as de,lb as M,mb as a,n as oe,o as ce,qb as d,tb as A,ub as b,vb as j,x as le,zb as X}from"./shared-18.js";var at={date_order:"How are its dates written?",sign:"How does it show purchases?",decimal_mark:"What marks its decimals?"},js={dmy:"Day first",mdy:"Month first",ymd:"Year first",purchases_negative:"As negative",purchases_positive:"As positive",".":"A point: 12.50",",":"A comma: 12,50"};function Jt(l,p){return a`<div class="samples small">${p.map(({date:t,description:e,amount:s,currency:i})=>a`<span class="muted">${x(l,t)}</span>
      <span class="clip">${e}</span>
      <span class="end">${E(l,Math.abs(Number(s)),i)} ${Number(s)<0?"out":"in"}</span>`)}</div>`}function pt(l,p,t){return a`<div class="ways">${Object.entries(p).map(([e,s])=>a`<div class="card stack tight">${t(e,js[e]??e)}${Jt(l,s)}</div>`)}</div>`}function Ot(l,{account:p,rows:t}){return a`<b>${p}</b> already has ${w(l,t,"row")} of this file, which would count twice.`}function jt(l,p,t=!0){return a`<label>Account
      <input name="account" list="accounts" ?required=${t} maxlength="100" pattern="\\s*[^.\\s\\/\\\\][^\\/\\\\]*" title="A name without slashes" autocomplete="off" />
      <span class="muted small">${p}</span>
    </label>
    <datalist id="accounts">${l.map(e=>a`<option value=${e}></option>`)}</datalist>`}var ut=M`
  .ways { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 280px), 1fr)); gap: 8px; }
  .ways > .card { padding: 12px; gap: 8px; }
  .ways button { align-self: start; }
  .ways label { flex-direction: row; align-items: center; gap: 8px; font-weight: 500; }
  .ways input { min-height: 0; }
  .samples { display: grid; grid-template-columns: auto minmax(0, 1fr) auto; gap: 2px 12px; }
`;function Pt(l,p,t){let e=t??l.hass.config.currency,s=new Intl.DisplayNames(l.hass.locale.language,{type:"currency"});I(l,{title:`Currency of ${p}`,body:a`<label>Currency
      <select name="currency">
        ${Intl.supportedValuesOf("currency").map(i=>a`<option value=${i} ?selected=${i===e}>${i}: ${s.of(i)}</option>`)}
      </select>
      <span class="muted small">For the transactions whose statement names none. No amount is converted.</span>
    </label>`,confirm:"Save",submit:({currency:i})=>y(l.hass,"set_currency",{account:p,currency:i})})}function Be(l,{name:p}){I(l,{title:`Rename ${p}`,body:a`<label>Name <input name="name" required maxlength="100" .value=${p} /></label>`,confirm:"Rename",submit:({name:t})=>y(l.hass,"rename_account",{account:p,name:t})})}function Ge(l,{name:p},t){I(l,{title:`Merge ${p}`,body:a`<label>Into <select name="into">${t.map(e=>a`<option value=${e}>${e}</option>`)}</select></label>
      <p>The two become one account. A transaction that both have counts once, with your notes from both.
        To part them again, move one's files to a new account.</p>`,confirm:"Merge",async submit({into:e}){let{repeats:s}=await y(l.hass,"merge_accounts",{account:p,into:e});mt(l,`Merged into ${e}. The two had ${w(l.hass,s,"transaction")} in common.`)}})}function Le(l,{name:p,feeds:t},e){I(l,{title:`Remove ${p}?`,body:a`<p>This deletes its ${w(l.hass,e,"transaction")} and its statement files.
      ${t.length?"Its bank's connection no longer adds to it.":d}
      Your notes come back if you import the same rows again.</p>`,confirm:"Remove",danger:!0,submit:()=>y(l.hass,"remove_account",{account:p})})}async function Zt(l,p){let t=await y(l.hass,"remove_file",{path:p});return t.removed_transactions?`Removed, with ${w(l.hass,t.removed_transactions,"transaction")}.`:"Removed. No transaction went with it."}function Ft(l,{id:p,accounts:t}){let e=a`This deletes the file, and the transactions that no other file or connection lists.
    Your notes come back if you import the same rows again.`;I(l,{title:`Remove ${Y(p)}?`,body:a`<p>${t.length?e:"This deletes the file. Nothing was imported from it."}</p>`,confirm:"Remove",danger:!0,submit:async()=>mt(l,await Zt(l,p))})}function Ue(l,{id:p},t){I(l,{title:`Move ${Y(p)}`,body:jt(t,"Choose one, or name a new one. The file's transactions and your notes move along."),confirm:"Move",async submit({account:e}){let{problems:s,question:i,accounts:o}=await y(l.hass,"move_file",{path:p,account:e});mt(l,i?s[0]??"":`It is now in ${o.join(", ")||e}.`)}})}async function Ye(l,{id:p,folder:t}){let e=await y(l.hass,"preview_file",{path:p}),s=Object.entries(e.alternatives??{}),i=c=>e.read_as?.[c],o=c=>(h,f)=>a`<label><input type="radio" name=${c} value=${h} ?checked=${h===i(c)} />${f}</label>`,r=a`${s.map(([c,h])=>a`<p>${at[c]}</p>${pt(l.hass,h,o(c))}`)}
    <label style="flex-direction: row; gap: 8px"><input type="checkbox" name="alike" checked /> Also for the account's other files that had this question</label>`;I(l,{title:`How ${Y(p)} is read`,body:s.length?r:a`<p>${e.problems[0]??"This file can only be read in one way."}</p>`,confirm:s.length?"Read again":void 0,async submit({alike:c,...h}){let f=Object.entries(h).filter(([F,S])=>S!==i(F)),_={account:t,file:p,only_this_file:!c};f.length&&await y(l.hass,"settle_account",{..._,...Object.fromEntries(f)})}})}var gt,R,Qt,Q,We,te,rt=class extends T{constructor(){super(...arguments);v(this,R);this.accounts=[];this.rights=new Set;v(this,gt,new k(this,C,async()=>{let[t,e]=await Promise.all([dt(this.hass,"statement_files","-last"),X(this.hass,"documents.sum",{...H,field:"amount",by:["account","currency"]})]);return{files:t,sums:e}}))}render(){let{value:t,error:e}=g(this,gt);if(!t)return U(e);let s=t.files.filter(({accounts:i})=>!i.length);return!this.accounts.length&&!s.length?a`<div class="card">${it(ce,"No accounts yet","An account is made by its first statement, or by a bank's connection.")}</div>`:a`<div class="stack">
      ${this.accounts.map(i=>n(this,R,We).call(this,i))}
      ${s.length?a`<section class="card list" aria-label="Not imported"><header><h3>Not imported</h3></header>${s.map(i=>n(this,R,te).call(this,i))}</section>`:d}
    </div>`}};gt=new WeakMap,R=new WeakSet,Qt=function(){return this.accounts.filter(({removed:t})=>!t).map(({name:t})=>t)},Q=function(t,e,s,i=""){return this.rights.has(t)?a`<button class=${i} @click=${()=>this.attempt(async()=>s())}>${e}</button>`:d},We=function(t){let{id:e,name:s,feeds:i,removed:o}=t,r=g(this,gt).value?.sums.filter(({key:S})=>S.account===s)??[],c=g(this,gt).value?.files.filter(({accounts:S})=>S.includes(e))??[],h=r.reduce((S,At)=>S+At.count,0),f=g(this,R,Qt).filter(S=>S!==s),_=[o?"Removed":w(this.hass,h,"transaction"),...r.map(({key:S})=>S.currency??"no currency"),i.length&&"connected to its bank"],F=o?n(this,R,Q).call(this,"restore_account","Restore",()=>y(this.hass,"restore_account",{account:s})):[a`<button @click=${()=>L(this,"show",{...Z,account:s})}>Show</button>`,n(this,R,Q).call(this,"rename_account","Rename",()=>Be(this,t)),n(this,R,Q).call(this,"set_currency","Currency",()=>Pt(this,s,t.currency??r[0]?.key.currency)),f.length?n(this,R,Q).call(this,"merge_accounts","Merge",()=>Ge(this,t,f)):d,n(this,R,Q).call(this,"remove_account","Remove account",()=>Le(this,t,h),"danger")];return a`<section class="card list" aria-label=${s}>
      <header class="row wrap">
        <div class="grow"><h3>${s}</h3><p class="muted small">${_.filter(Boolean).join(" \xB7 ")}</p></div>
        ${F}
      </header>
      ${c.map(S=>n(this,R,te).call(this,S))}
    </section>`},te=function(t){let{id:e,rows:s,first:i,last:o,gone:r,problems:c,skipped:h=[]}=t,f=[s&&w(this.hass,s,"row"),i&&o&&`${x(this.hass,i)} to ${x(this.hass,o)}`,r&&"the file has been deleted"],_=(S,At)=>At.length?a`<details class="small" ?open=${!s}><summary>${S}</summary><ul>${At.map(Os=>a`<li>${Os}</li>`)}</ul></details>`:d,F=s&&!r&&t.folder&&this.rights.has("preview_file");return a`<div class="item wrap">
      <div class="grow">
        <p>${t.accounts.length?Y(e):e.replace("statements/","")}</p>
        <p class="muted small">${f.filter(Boolean).join(" \xB7 ")}</p>
        ${_(w(this.hass,c.length,"problem"),c)}${_("Lines that moved no money",h)}
      </div>
      ${F?n(this,R,Q).call(this,"settle_account","Read again",()=>Ye(this,t)):d}
      ${r?d:n(this,R,Q).call(this,"move_file","Move",()=>Ue(this,t,g(this,R,Qt)))}
      ${n(this,R,Q).call(this,"remove_file","Remove file",()=>Ft(this,t),"danger")}
    </div>`},rt.styles=[N,ut,M`
      .list > * > .grow { flex-basis: 220px; }
      .item > button:not(:hover) { background: none; }
    `],u([b({attribute:!1})],rt.prototype,"accounts",2),u([b({attribute:!1})],rt.prototype,"rights",2),rt=u([A("wcdcos-accounts")],rt);var ee={scope:V,collection:"statement_files",where:{question:{in:[...Object.keys(at),"repeats"]},folder:{ne:null}}},Mt,B,bt,Ke,ze,nt=class extends T{constructor(){super(...arguments);v(this,B);this.rights=new Set;this.busy=!1;v(this,Mt,new k(this,C,async()=>{let[t,e]=await Promise.all([q(this.hass,ee),X(this.hass,"documents.sum",{...H,field:"amount",by:["account"],where:{currency:null}})]);return{files:t.documents,accounts:e.map(({key:s})=>s.account??"")}}))}render(){let{files:t=[],accounts:e=[]}=g(this,Mt).value??{};return this.toggleAttribute("empty",!t.length&&!e.length),a`<div class="stack">${t.map(s=>n(this,B,Ke).call(this,s))}${e.map(s=>n(this,B,ze).call(this,s))}</div>`}};Mt=new WeakMap,B=new WeakSet,bt=function(t,e,s,i=""){let o=async()=>{this.busy=!0,await this.attempt(()=>y(this.hass,t,s)),this.busy=!1};return this.rights.has(t)?a`<button class=${i} ?disabled=${this.busy} @click=${o}>${e}</button>`:d},Ke=function(t){let{id:e,repeats:s}=t,i=t.question??"",o=e.split("/")[1],c=t.samples&&Object.keys(t.samples).length?t.samples:Object.fromEntries(t.choices.map(f=>[f,[]])),h=(f,_)=>n(this,B,bt).call(this,"settle_account",_,{account:o,file:e,[i]:f});return a`<div class="alert waiting stack" role="group" aria-label=${e}>
      <div class="row wrap">
        <p class="grow"><b>${Y(e)}</b> for ${o} ${t.accounts.length?"has to be read again":"was not imported yet"}.
          ${s?Ot(this.hass,s):at[i]}</p>
        ${s&&n(this,B,bt).call(this,"move_file",`Move it to ${s.account}`,{path:e,account:s.account})}
        ${s&&n(this,B,bt).call(this,"import_file","Import anyway",{path:e,allow_repeats:!0})}
        ${this.rights.has("remove_file")?a`<button class="danger" ?disabled=${this.busy} @click=${()=>Ft(this,t)}>Discard</button>`:d}
      </div>
      ${!s&&c&&this.rights.has("settle_account")?pt(this.hass,c,h):d}
    </div>`},ze=function(t){let{currency:e}=this.hass.config,s=this.rights.has("set_currency");return a`<div class="alert waiting row wrap" role="group" aria-label=${t}>
      <p class="grow"><b>${t}</b> names no currency, so it is added up apart. ${s?"Which is it in?":""}</p>
      ${e&&n(this,B,bt).call(this,"set_currency",e,{account:t,currency:e},"primary")}
      ${s?a`<button ?disabled=${this.busy} @click=${()=>Pt(this,t)}>Another…</button>`:d}
    </div>`},nt.styles=[N,ut,M`
      :host([empty]) { display: none; }
      .grow { flex-basis: 240px; }
    `],u([b({attribute:!1})],nt.prototype,"rights",2),u([j()],nt.prototype,"busy",2),nt=u([A("wcdcos-ledger-questions")],nt);var Vt,Ht,Xe,kt=class extends T{constructor(){super(...arguments);v(this,Ht);v(this,Vt,new k(this,C,()=>dt(this.hass,"recurring","next_date")))}render(){let{value:t,error:e}=g(this,Vt);return t?a`<div class="card list">
      ${t.length?t.map(i=>n(this,Ht,Xe).call(this,i)):it(oe,"No recurring charges","A charge shows here once it has come three times at a steady interval, or twice a year apart.")}
    </div>`:U(e)}};Vt=new WeakMap,Ht=new WeakSet,Xe=function({shop:t,account:e,amount:s,currency:i,every:o,varies:r,next_date:c,price_rise:h}){let f={...Z,account:e,bar:{title:t,where:{shop:t}}};return a`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${()=>L(this,"show",f)}>${t}</button>
        <div class="muted small">Every ${o}, from ${e}</div>
        ${h?a`<span class="badge waiting">Up from ${E(this.hass,h.from,i)} on ${x(this.hass,h.date)}</span>`:d}
      </div>
      <div class="end">
        <div>${r?"Last ":""}${E(this.hass,s,i)}</div>
        <div class="muted small">Next expected ${x(this.hass,c)}</div>
      </div>
    </div>`},kt.styles=N,kt=u([A("wcdcos-recurring")],kt);var Dt,qt,Bt,Gt,Je,ft=class extends T{constructor(){super(...arguments);v(this,Gt);this.rights=new Set;v(this,Dt,new k(this,["jobs"],async()=>(await X(this.hass,"jobs.list",{function:"accounting.sync",limit:1})).jobs[0]));v(this,qt,new k(this,C,()=>ht(this.hass,{scope:V,collection:"state",id:"last_sync"})));v(this,Bt,new k(this,C,()=>q(this.hass,ee)))}render(){let[t,e]=[g(this,Dt).value,g(this,qt).value],s=g(this,Bt).value?.documents??[],i=e?.problems.filter(({source:c})=>!s.some(({id:h})=>h===c))??[],o=t&&a`<a href=${D("jobs","run",t.job_id)}>See the run</a>`,r=t&&!t.finished_at;return a`<div class="stack">
      ${r?a`<div class="alert running stack tight" role="status">
              <p>Syncing. ${o}</p>${t.progress&&Te(t.progress.done,t.progress.total)}
            </div>`:e&&a`<p class="muted small">Synced at ${Ae(this.hass,e.finished_at)}${e.new_transactions?`: ${w(this.hass,e.new_transactions,"new transaction")}`:""}. ${o}</p>`}
      ${t?.state==="failed"?a`<div class="alert failed">The sync failed: ${t.error?.message} ${o}</div>`:d}
      ${i.length?a`<details class="alert waiting" ?open=${i.length<3}>
              <summary>${w(this.hass,i.length,"problem")} in the last sync</summary>
              <ul>${i.map(({source:c,message:h})=>a`<li><b>${c}</b>: ${h} ${n(this,Gt,Je).call(this,c)}</li>`)}</ul>
            </details>`:d}
    </div>`}};Dt=new WeakMap,qt=new WeakMap,Bt=new WeakMap,Gt=new WeakSet,Je=function(t){return!t.startsWith("mail/")||!this.rights.has("remove_file")?d:a`<button class="danger" @click=${()=>I(this,{title:`Remove ${Y(t)}?`,body:a`<p>This deletes the file, and the receipts that only it gave. Those that you have confirmed stay.</p>`,confirm:"Remove",danger:!0,submit:()=>y(this.hass,"remove_file",{path:t})})}>Remove file</button>`},ft.styles=N,u([b({attribute:!1})],ft.prototype,"rights",2),ft=u([A("wcdcos-sync-status")],ft);var Qe=["date","account","amount","currency","description","shop","status","summary","items","note","receipts","id","category","counts_as"];function Ze(l){return`${Qe.map(t=>{let e=[l[t]??""].flat().join("; ");return`"${t!=="amount"&&/^\s*[=+\-@]/.test(e)?"'":""}${e.replaceAll('"','""')}"`}).join(",")}\r
`}function Ps({transfer:l,refund:p,amount:t}){return l||p?l?"transfer":"refund":t.startsWith("-")?"spending":"income"}async function ts(l,p){let t={...await Ct(l,p),order_by:"date",limit:1e3},e=["\uFEFF",Ze(Object.fromEntries(Qe.map(o=>[o,o])))],s;do{let o=await q(l,{...t,cursor:s});e.push(...o.documents.map(r=>Ze({...r,counts_as:Ps(r)}))),s=o.cursor??void 0}while(s);let i=URL.createObjectURL(new Blob(e,{type:"text/csv"}));Object.assign(document.createElement("a"),{href:i,download:"transactions.csv"}).click(),setTimeout(()=>URL.revokeObjectURL(i),6e4)}var Fs=3,Lt,_t,vt,es,ss,tt=class extends T{constructor(){super(...arguments);v(this,vt);this.near="";this.transactionId="";this.search="";this.picked="";v(this,Lt,new k(this,[],async()=>{let t={receipt_ids:{contains:this.picked},id:{ne:this.transactionId}};return this.picked?(await q(this.hass,{...H,where:t,limit:5})).documents:[]},()=>this.picked));v(this,_t,new k(this,[],()=>n(this,vt,es).call(this),()=>this.search))}render(){let t=g(this,_t).value?.documents??[];return a`<div class="stack">
      <div class="row">${_e("Search receipts",e=>{this.search=e})}</div>
      ${U(g(this,_t).error)}
      <div class="card list" style="height: 320px; overflow: auto">
        ${Tt(t,({id:e})=>e,e=>a`<label class="item">
            <input type="radio" name="receipt" @change=${()=>n(this,vt,ss).call(this,e.id)} />
            <div class="grow"><div class="clip">${e.merchant}</div><div class="clip muted small">${e.subject}</div></div>
            <div class="end">
              ${e.total&&E(this.hass,e.total,e.currency)}
              <div class="muted small">${e.date&&x(this.hass,e.date)}</div>
            </div>
          </label>`)}
        ${t.length?"":a`<p class="padded muted">No receipt was found. Upload it first, or try other words.</p>`}
      </div>
      ${g(this,Lt).value?.map(e=>a`<p class="alert waiting" role="status">
          This receipt is on <b>${e.shop}</b>, ${E(this.hass,e.amount,e.currency)}, ${x(this.hass,e.date)}.
          ${e.confirmed?"You confirmed it there, so it stays there too.":"Linking takes it from there, unless it covers both."}
        </p>`)}
    </div>`}};Lt=new WeakMap,_t=new WeakMap,vt=new WeakSet,es=function(){let t=new Date(Date.parse(this.near)+Fs*864e5).toISOString().slice(0,10),e=this.search?{search:this.search}:{where:{date:{lte:t}}};return q(this.hass,{scope:V,collection:"receipts",...e,order_by:"-date",limit:30})},ss=function(t){this.picked=t,L(this,"pick",t)},tt.styles=N,u([b()],tt.prototype,"near",2),u([b()],tt.prototype,"transactionId",2),u([j()],tt.prototype,"search",2),u([j()],tt.prototype,"picked",2),tt=u([A("wcdcos-receipt-picker")],tt);var ct,$,is,se,as,rs,ot,ns,os,cs,ls,ms,hs,ds,et=class extends T{constructor(){super(...arguments);v(this,$);this.transactionId="";this.back="";this.rights=new Set;this.busy=!1;v(this,ct,new k(this,C,()=>n(this,$,is).call(this),()=>this.transactionId))}render(){if(!g(this,ct).value)return U(g(this,ct).error);let{row:t,other:e,receipts:s}=g(this,ct).value,i=this.back&&a`<a class="button round" href=${this.back} aria-label="Back to the list">${J(lt)}</a>`;if(!t)return a`<div class="card padded row"><p class="grow">This transaction is no longer in the ledger.</p>${i}</div>`;let o=r=>a`<ul>${r.map(c=>a`<li>${c}</li>`)}</ul>`;return a`<div class="card padded stack">
      <div class="row">
        <h3 class="grow">${t.shop}</h3>
        <h2 class="end">${E(this.hass,t.amount,t.currency)}</h2>
        ${i}
      </div>
      ${ke({Date:`${x(this.hass,t.date)}${t.hold?", not yet booked":""}`,Account:t.account,"Bank's text":t.description,Category:n(this,$,se).call(this,t)&&wt(t.category??"other"),"Counts as":n(this,$,as).call(this,t,e),Bought:t.summary,Note:t.note,Status:a`${Et(t)} ${t.confirmed?"confirmed":""}`})}
      ${t.reasons?.length?be("Why this receipt",o(t.reasons)):d}
      <div class="row wrap">${n(this,$,rs).call(this,t)}</div>
      ${s.map(({receipt:r,text:c})=>r&&n(this,$,ms).call(this,r,c))}
    </div>`}};ct=new WeakMap,$=new WeakSet,is=async function(){let t=(o,r)=>ht(this.hass,{...o,id:r}),e=await t(H,this.transactionId)??await t(Ce,this.transactionId),s=e?.transfer_with?await t(H,e.transfer_with):null,i=(e?.receipt_ids??[]).map(async o=>{let[r,c]=await Promise.all([ht(this.hass,{scope:V,collection:"receipts",id:o}),ht(this.hass,{scope:V,collection:"receipt_texts",id:o})]);return{receipt:r,text:c?.text}});return{row:e,other:s,receipts:await Promise.all(i)}},se=function(t){return!t.transfer&&(Number(t.amount)<0||!!t.refund)},as=function(t,e){if(t.removed)return`Nothing: you ${t.removed} it`;if(t.refund)return"A refund, which lowers what you spent";if(!t.transfer)return"";let s=e&&a` ${Number(t.amount)<0?"to":"from"} <a href=${D("ledger","transactions",e.id)}>${e.account}</a>`;return a`A transfer${s}, neither spent nor received`},rs=function(t){let e=this.busy||t.id!==this.transactionId,s=(r,c,h,f="")=>this.rights.has(r)?a`<button class=${f} ?disabled=${e} @click=${h}>${c}</button>`:d,i=(r,c,h={},f="")=>s(r,c,()=>n(this,$,ns).call(this,t,r,h),f);if(t.removed)return i("edit_transaction","Restore",{restore:!0},"primary");let o=t.note||t.confirmed||t.rejected?.length||Object.keys(t.edits).length;return[t.status==="suggested"&&i("confirm_match","Confirm",{},"primary"),t.receipt_ids?.length&&i("reject_match","Wrong receipt",{},"danger"),s("link_receipt","Choose receipt",()=>n(this,$,hs).call(this,t)),s("edit_transaction","Edit",()=>n(this,$,ds).call(this,t)),n(this,$,se).call(this,t)&&s("set_category","Category",()=>this.attempt(()=>n(this,$,os).call(this,t))),i("mark_transfer",t.transfer?"Not a transfer":"Mark as transfer",{transfer:!t.transfer}),Number(t.amount)>0&&!t.transfer&&i("mark_refund",t.refund?"Not a refund":"Mark as refund",{refund:!t.refund}),o&&s("edit_transaction","Reset",()=>n(this,$,cs).call(this,t)),s("edit_transaction","Delete",()=>n(this,$,ls).call(this,t),"danger")].map(r=>r||d)},ot=async function(t,e){let s=await y(this.hass,t,e);return await g(this,ct).refresh(),s},ns=async function(t,e,s){this.busy=!0;let i=await this.attempt(()=>n(this,$,ot).call(this,e,{transaction_id:t.id,...s}));this.busy=!1,i&&e.endsWith("_match")&&t.id===this.transactionId&&L(this,"reviewed")},os=async function(t){let e=await It(this.hass);I(this,{title:"Category",body:a`<label>Category <select name="category">
          <option value="">Let the ledger choose</option>
          ${e.map(s=>a`<option value=${s} ?selected=${s===t.category}>${wt(s)}</option>`)}
        </select></label>
        <label>Or a new one <input name="own" maxlength="40" autocomplete="off" /></label>
        <label style="flex-direction: row; gap: 8px">
          <input type="checkbox" name="all" ?checked=${!t.edits.category} /> For everything at ${t.shop}, also in future
        </label>`,confirm:"Save",submit:async({category:s,own:i,all:o})=>{let r={transaction_id:t.id,category:i?.trim()||s};await n(this,$,ot).call(this,"set_category",{...r,only_this:!o})}})},cs=function(t){I(this,{title:"Reset this transaction?",body:a`<p>Your note, edits and choice of receipt are forgotten, and it shows what the bank said.</p>`,confirm:"Reset",danger:!0,submit:()=>n(this,$,ot).call(this,"edit_transaction",{transaction_id:t.id,reset:!0})})},ls=function(t){I(this,{title:"Delete this transaction?",body:a`<p>It stops counting, and no import brings it back. To restore it, choose “Deleted” in the list's filter.</p>`,confirm:"Delete",danger:!0,submit:()=>n(this,$,ot).call(this,"edit_transaction",{transaction_id:t.id,delete:!0})})},ms=function(t,e){let s=(i,o)=>a`<div class="row"><p class="grow">${i}</p><span class="end">${o&&E(this.hass,o,t.currency)}</span></div>`;return a`<article class="card padded stack" aria-label="Receipt">
      <div class="row">
        <span class="muted">${J(he)}</span>
        <div class="grow">
          <p><b>${t.subject}</b></p>
          <p class="muted small">${t.sender}${t.date&&` \xB7 ${x(this.hass,t.date)}`}</p>
        </div>
      </div>
      <div>
        ${t.items.map(({name:i,quantity:o,amount:r})=>s(o>1?`${o} \xD7 ${i}`:i,r))}
        ${t.total&&a`<b>${s("Total",t.total)}</b>`}
      </div>
      ${e&&we(e)}
    </article>`},hs=function(t){let e;I(this,{title:"Choose a receipt",body:a`<wcdcos-receipt-picker .hass=${this.hass} .near=${t.date} .transactionId=${t.id}
        @pick=${({detail:s})=>{e=s}}></wcdcos-receipt-picker>`,confirm:"Link",submit:async()=>{if(!e)throw new Error("Choose a receipt from the list.");let s={transaction_id:t.id,receipt:e},o=(await n(this,$,ot).call(this,"link_receipt",s)).taken_from.map(r=>`${r.shop}, ${x(this.hass,r.date)}`);o.length&&mt(this,`The receipt was taken from ${o.join(" and ")}.`)}})},ds=function(t){let e={merchant:t.shop,summary:t.summary??"",note:t.note??""},s=(i,o)=>a`<label>${o} <input name=${i} .value=${e[i]??""} /></label>`;I(this,{title:"Edit transaction",body:a`${s("merchant","Shop")}${s("summary","What was bought")}${s("note","Note")}`,confirm:"Save",submit:async i=>{let o=Object.entries(i).filter(([r,c])=>c!==e[r]?.replace(/[\r\n]/g,""));o.length&&await n(this,$,ot).call(this,"edit_transaction",{transaction_id:t.id,...Object.fromEntries(o)})}})},et.styles=N,u([b()],et.prototype,"transactionId",2),u([b()],et.prototype,"back",2),u([b({attribute:!1})],et.prototype,"rights",2),u([j()],et.prototype,"busy",2),et=u([A("wcdcos-transaction")],et);var ps="Search shops, items, notes and amounts",$t,xt,St,O,ie,us,gs,fs,vs,$s,ys,W=class extends T{constructor(){super(...arguments);v(this,O);this.page="transactions";this.accounts=[];this.rights=new Set;this.filter=Z;v(this,$t,new Ne(this));v(this,xt,new k(this,C,()=>Promise.all([Fe(this.hass),It(this.hass)])));v(this,St,new k(this,C,()=>n(this,O,us).call(this),()=>g(this,$t).at(g(this,O,ie))))}render(){let t=g(this,St).value,e=t?.documents??[],s=this.chosen??e[0]?.id;return a`<div class="stack">
      ${this.page==="review"?d:n(this,O,gs).call(this)}
      ${U(g(this,St).error)}
      ${t&&a`<div class=${s?"columns":""}>
          <div class="card list ${this.chosen?"beside":""}">
            ${e.length?n(this,O,fs).call(this,t.total??0,t.units):n(this,O,$s).call(this)}
            ${Tt(e,({id:i})=>i,i=>n(this,O,vs).call(this,i,i.id===s))}
            ${g(this,$t).render(t.cursor)}
          </div>
          ${s&&a`<wcdcos-transaction class=${this.chosen?"":"beside"} .hass=${this.hass} .transactionId=${s} .rights=${this.rights}
              .back=${this.chosen?D("ledger",this.page):""} @reviewed=${()=>n(this,O,ys).call(this,e,s)}></wcdcos-transaction>`}
        </div>`}
    </div>`}};$t=new WeakMap,xt=new WeakMap,St=new WeakMap,O=new WeakSet,ie=function(){return this.page==="review"?{...Z,kind:"suggested"}:this.filter},us=async function(){let{cursor:t,...e}=g(this,$t).at(g(this,O,ie)),s=await Ct(this.hass,e),[i,o]=await Promise.all([q(this.hass,{...s,cursor:t,order_by:"-date",limit:50,with_total:!0}),this.page==="review"||e.kind==="deleted"?[]:Ve(this.hass,s)]);return{...i,units:o}},gs=function(){let{filter:t}=this,[e=[],s=[]]=g(this,xt).value??[],i=c=>L(this,"filter",{...t,...c}),o=(c,h,f,_)=>xe(c,[["",f],..._],t[h],F=>i({[h]:F})),r=Object.entries({...Oe,...Pe});return a`<div class="row wrap ${this.chosen?"beside":""}">
      <input class="search" type="search" placeholder=${ps} aria-label=${ps} .defaultValue=${t.search}
        @input=${({target:c})=>i({search:c.value.trim()})} />
      ${Me(this.hass,e,t.period,c=>i({period:c}))}
      ${o("Account","account","All accounts",this.accounts.map(c=>[c,c]))}
      ${o("Category","category","All categories",s.map(c=>[c,wt(c)]))}
      ${o("Status","kind","Any status",r.map(([c,{title:h}])=>[c,h]))}
      ${t.bar&&a`<button class="chip" aria-pressed="true" title="Show the others too" @click=${()=>i({bar:void 0})}>
          <span class="clip">${t.bar.title}</span>${J(lt)}</button>`}
      <button @click=${()=>this.attempt(()=>ts(this.hass,t))}>${J(me)}Export</button>
    </div>`},fs=function(t,e){let s=(i,o)=>{let r=e.flatMap(({currency:c,account:h,sums:f})=>{let _=qe(f,o);return _?E(this.hass,_,c??`(${h})`):[]});return r.length?a`<span><span class="muted">${i}</span> ${r.join(" + ")}</span>`:d};return a`<header class="row wrap sum">
      <span class="grow muted">${w(this.hass,t,"transaction")}</span>
      ${s("Spent",He)}${s("Received",De)}
    </header>`},vs=function(t,e){let s=t.edits.summary?t.summary:t.items?.join(", ")||t.summary,i=t.transfer?"Transfer":t.refund&&"Refund";return a`<div class="item">
      <div class="grow">
        <a class="cover clip" href=${D("ledger",this.page,t.id)} aria-current=${e}>${t.shop}</a>
        <div class="clip muted small">${s||(t.description===t.shop?t.account:t.description)}</div>
      </div>
      ${i?a`<span class="badge">${i}</span>`:d}
      <span class=${t.status==="suggested"?"":"roomy"}>${t.status==="unmatched"||this.page==="review"?d:Et(t)}</span>
      <div class="end" style="min-width: 84px">
        <div class=${t.transfer?"muted":Number(t.amount)>0?"income":""}>${E(this.hass,t.amount,t.currency)}</div>
        <div class="muted small">${x(this.hass,t.date)}</div>
      </div>
    </div>`},$s=function(){if(this.page==="review")return it(le,"Nothing to review","When a receipt only probably belongs to a transaction, it waits here for you.");if(g(this,xt).value?.[0].length||this.filter.kind)return it(de,"No such transactions","Try other words or another filter.");let t=a`Drop a bank statement (CSV, Excel, PDF, OFX, QIF, CAMT or MT940) and your receipts (.eml, .mbox or PDF) on this page,
      or <a href=${$e}>connect a bank and a mailbox</a>.`;return it(ue,"No transactions yet",this.rights.has("upload")?t:"An administrator can add them.")},ys=function(t,e){if(this.page!=="review")return;let s=t[t.findIndex(({id:i})=>i===e)+1];Nt(s?D("ledger","review",s.id):D("ledger","review"),!0)},W.styles=[N,M`
      .income { color: var(--success-color); }
      .sum { gap: 2px 16px; }
      .sum .grow { flex-basis: 110px; }
      .chip, select { max-width: 100%; }
      @container (min-width: 861px) {
        wcdcos-transaction { position: sticky; top: 8px; max-height: calc(100dvh - 80px); overflow: auto; }
      }
    `],u([b()],W.prototype,"page",2),u([b()],W.prototype,"chosen",2),u([b({attribute:!1})],W.prototype,"accounts",2),u([b({attribute:!1})],W.prototype,"rights",2),u([b({attribute:!1})],W.prototype,"filter",2),W=u([A("wcdcos-transactions")],W);var ws=/\.(eml|mbox|json|jpe?g|png|webp|heic)$/i,Ms=/\.(pdf|zip|csv|xml)$/i,Vs=/order|invoice|receipt|rechnung|factu|^(?!.*(statement|auszug|relev|afschrift)).*\.pdf$/i,m,bs,ks,_s,re,z,Ut,Yt,Wt,xs,Ss,G,Rs,As,Ns,Ts,K=class extends T{constructor(){super(...arguments);v(this,m);this.accounts=[];this.staged=[];this.mail=[];this.outcomes=[];this.doing=""}add(t){let e=t.filter(({name:r})=>Ms.test(r)),s=t.filter(r=>!e.includes(r)),i=r=>a`<div class="row"><span class="grow clip">${r.name}</span>
      <select name="kind ${t.indexOf(r)}" aria-label=${r.name}>
        <option value="statement">Bank statement</option>
        <option value="mail" ?selected=${Vs.test(r.name)}>Receipt or orders</option>
      </select></div>`,o=s.length>5?` and ${s.length-5} more`:"";I(this,{title:"Add to the ledger",body:a`${t.every(({name:r})=>ws.test(r))?d:jt(this.accounts,"For statements: choose one, or name a new one. You see a preview first.",!1)}
        ${s.length?a`<p>${s.slice(0,5).map(({name:r})=>r).join(", ")}${o}</p>`:d}
        ${e.map(i)}`,confirm:"Upload",submit:async r=>{let c=t.filter((_,F)=>ws.test(_.name)||r[`kind ${F}`]==="mail"),h=t.filter(_=>!c.includes(_)),f=r.account?.trim()??"";if(h.length&&!f)throw new Error("Name the account that the statement is of.");n(this,m,bs).call(this,h,f,c)}})}render(){let{staged:t,outcomes:e,doing:s}=this,i=t.filter(({preview:r})=>r.rows&&!r.repeats?.length),o=async()=>{for(let r of i)await n(this,m,Wt).call(this,r)};return this.toggleAttribute("empty",!t.length&&!this.mail.length&&!e.length&&!s),a`<div class="stack">
      ${e.map(r=>n(this,m,Rs).call(this,r))}
      ${s?a`<p class="alert running" role="status">${s}</p>`:d}
      ${i.length>1?a`<div>${n(this,m,G).call(this,`Import ${i.length} files`,o,"primary")}</div>`:d}
      ${t.map(r=>n(this,m,As).call(this,r))}
      ${this.mail.map(r=>n(this,m,Ns).call(this,r))}
    </div>`}};m=new WeakSet,bs=async function(t,e,s){this.outcomes=[];for(let r of t)await n(this,m,z).call(this,r.name,"Reading",async()=>{let c=await Xt(this.hass,V,"uploads",r),h=await y(this.hass,"preview_file",{path:c,account:e});this.staged=[...this.staged,{name:r.name,path:c,account:e,answers:{},preview:h}]});let i=[];for(let r of s)await n(this,m,z).call(this,r.name,"Uploading",async()=>i.push(await Xt(this.hass,V,"uploads",r)));if(!i.length)return;let o=s.length>1?w(this.hass,i.length,"file"):s[0]?.name??"";await n(this,m,z).call(this,o,"Reading",async()=>{let r=await y(this.hass,"preview_receipts",{paths:i});this.mail=[...this.mail,{name:o,paths:i,...r}]})},ks=function(t){return n(this,m,z).call(this,t.name,"Importing",async()=>{let e=await y(this.hass,"import_receipts",{paths:t.paths}),s=w(this.hass,e.new_receipts,"new receipt");this.mail=this.mail.filter(i=>i!==t),n(this,m,Ut).call(this,{name:t.name,text:`${s}. ${w(this.hass,e.annotated,"transaction")} got a receipt.`,problems:e.problems,undo:async()=>`Removed, with ${w(this.hass,await n(this,m,re).call(this,e.paths),"receipt")}.`})})},_s=function(t){return n(this,m,z).call(this,t.name,"Discarding",async()=>{await n(this,m,re).call(this,t.paths),this.mail=this.mail.filter(e=>e!==t)})},re=async function(t){let e=0;for(let s of t){let i=await y(this.hass,"remove_file",{path:s});e+=i.removed_receipts??0}return e},z=async function(t,e,s){this.doing=`${e} ${t}\u2026`;try{await s()}catch(i){n(this,m,Ut).call(this,{name:t,text:"That did not work.",problems:[ve(i)]})}this.doing=""},Ut=function(t){this.outcomes=[...this.outcomes,t]},Yt=function(t,e){return n(this,m,z).call(this,t.name,"Reading",async()=>{let{path:s,account:i,answers:o}={...t,...e},r=await y(this.hass,"preview_file",{path:s,account:i,...o});this.staged=this.staged.map(c=>c===t?{...t,...e,preview:r}:c)})},Wt=function(t){return n(this,m,z).call(this,t.name,"Importing",async()=>{let{name:e,path:s,account:i,answers:o,preview:r}=t,c={path:s,account:i,...o,allow_repeats:!!r.repeats?.length},h=await y(this.hass,"import_file",c),f=h.rows-h.new_transactions,_=`${w(this.hass,h.new_transactions,"new transaction")} in ${r.accounts?.join(", ")}.`,F=h.question?"Not imported yet.":`${_}${f>0?` It had ${w(this.hass,f,"row")} already.`:""}`;this.staged=this.staged.filter(S=>S!==t),n(this,m,Ut).call(this,{name:e,text:F,problems:h.problems,undo:()=>Zt(this,h.path)})})},xs=function(t){return n(this,m,z).call(this,t.name,"Discarding",async()=>{await y(this.hass,"remove_file",{path:t.path}),this.staged=this.staged.filter(e=>e!==t)})},Ss=function(t,e){return n(this,m,z).call(this,t.name,"Removing",async()=>{let s={name:t.name,text:await e(),problems:[]};this.outcomes=this.outcomes.map(i=>i===t?s:i)})},G=function(t,e,s=""){return a`<button class=${s} ?disabled=${!!this.doing} @click=${e}>${t}</button>`},Rs=function(t){let{name:e,text:s,problems:i,undo:o}=t;return a`<div class="alert row ${i.length?"waiting":"succeeded"}" role="status">
      <div class="grow"><p><b>${e}</b>: ${s}</p>${ae(i)}</div>
      ${o&&n(this,m,G).call(this,"Undo",()=>n(this,m,Ss).call(this,t,o))}
      ${ye(lt,"Dismiss",()=>{this.outcomes=this.outcomes.filter(r=>r!==t)})}
    </div>`},As=function(t){let{question:e,samples:s,rows:i,problems:o,repeats:r=[]}=t.preview,c=(h,f)=>n(this,m,G).call(this,f,()=>n(this,m,Yt).call(this,t,{answers:{...t.answers,[e??""]:h}}));return a`<section class="card padded stack" aria-label="Preview of ${t.name}">
      <h3>${t.name} <span class="muted">for ${t.preview.accounts?.join(", ")||t.account}, not imported yet</span></h3>
      ${e&&s?a`<p>${at[e]}</p>${pt(this.hass,s,c)}`:d}
      ${i===void 0?d:n(this,m,Ts).call(this,t.preview)}
      ${o.length&&!s?a`<div class="alert ${i?"waiting":"failed"}">${ae(o)}</div>`:d}
      ${r.map(h=>a`<div class="alert waiting row wrap"><p class="grow">${Ot(this.hass,h)}</p>
          ${n(this,m,G).call(this,`Put it in ${h.account}`,()=>n(this,m,Yt).call(this,t,{account:h.account}),"primary")}</div>`)}
      <div class="row wrap">
        ${i?n(this,m,G).call(this,r.length?"Import anyway":"Import",()=>n(this,m,Wt).call(this,t),r.length?"":"primary"):d}
        ${e&&!s?n(this,m,G).call(this,"Keep it until that is set",()=>n(this,m,Wt).call(this,t)):d}
        ${Object.keys(t.answers).length?n(this,m,G).call(this,"Answer again",()=>n(this,m,Yt).call(this,t,{answers:{}})):d}
        ${n(this,m,G).call(this,"Discard",()=>n(this,m,xs).call(this,t),"danger")}
      </div>
    </section>`},Ns=function(t){let{name:e,receipts:s,new_receipts:i,scans:o,sample:r,problems:c}=t,h=({date:f,merchant:_,total:F,currency:S})=>a`<span class="muted">${f&&x(this.hass,f)}</span>
        <span class="clip">${_}</span>
        <span class="end">${F&&E(this.hass,F,S)}</span>`;return a`<section class="card padded stack" aria-label="Preview of ${e}">
      <h3>${e} <span class="muted">not imported yet</span></h3>
      <p><b>${w(this.hass,i,"new receipt")}</b> of ${s} found.
        ${o?`Your model is to read ${w(this.hass,o,"picture")}.`:d}</p>
      ${r.length?a`<div class="samples small">${r.map(h)}</div>`:d}
      ${c.length?a`<div class="alert waiting">${ae(c)}</div>`:d}
      <div class="row wrap">
        ${n(this,m,G).call(this,"Import",()=>n(this,m,ks).call(this,t),"primary")}
        ${n(this,m,G).call(this,"Discard",()=>n(this,m,_s).call(this,t),"danger")}
      </div>
    </section>`},Ts=function({rows:t=0,new_transactions:e=0,first:s,last:i,currencies:o=[],...r}){if(!s||!i)return a`<p>It holds no transactions.</p>`;let c=(h="0")=>E(this.hass,h,o[0]);return a`<p><b>${w(this.hass,e,"new transaction")}</b> of ${w(this.hass,t,"row")},
        ${x(this.hass,s)} to ${x(this.hass,i)}.
        ${o.length>1?d:`All rows: ${c(r.money_out)} out, ${c(r.money_in)} in.`}</p>
      ${Jt(this.hass,r.sample??[])}`},K.styles=[N,ut,M`
      /* Its dialog has to show even then. */
      :host([empty]) { position: absolute; }
      section > .samples { max-width: 560px; }
      .wrap > .grow { flex-basis: 240px; }
      h3 span { font-weight: 400; }
    `],u([b({attribute:!1})],K.prototype,"accounts",2),u([j()],K.prototype,"staged",2),u([j()],K.prototype,"mail",2),u([j()],K.prototype,"outcomes",2),u([j()],K.prototype,"doing",2),K=u([A("wcdcos-uploads")],K);function ae(l){return l.length?a`<ul>${l.map(p=>a`<li>${p}</li>`)}</ul>`:d}var Hs=new Set,zt,yt,Rt,P,Is,Es,Cs,Kt,ne,st=class extends T{constructor(){super(...arguments);v(this,P);this.path=[];this.dragging=!1;this.filter=Z;v(this,zt,new k(this,C,()=>X(this.hass,"documents.count",{...H,where:{status:"suggested"}})));v(this,yt,new k(this,C,()=>dt(this.hass,"accounts","name")));v(this,Rt,new k(this,[],async()=>{let t=await je(this.hass);return t.has("totals")&&this.attempt(()=>n(this,P,Is).call(this)),t}))}render(){let[t="transactions"]=this.path,e=g(this,zt).value,s={transactions:"Transactions",review:a`Review ${e?a`<span class="badge waiting">${Re(this.hass,e)}</span>`:d}`,spending:"Spending",recurring:"Recurring",accounts:"Accounts"},i=g(this,Rt).value??Hs,o=g(this,yt).value?.flatMap(({name:r,removed:c})=>c?[]:r)??[];return a`<div class="target ${this.dragging?"dragging":""}" @dragover=${n(this,P,Kt)} @dragleave=${n(this,P,Kt)} @drop=${n(this,P,Kt)}>
      <div class="page stack" @show=${n(this,P,Cs)}
        @filter=${({detail:r})=>{this.filter=r}}
        @period=${({detail:r})=>{this.period=r}}>
        ${Se("ledger",s,t)}
        <div class="row wrap tools">
          <wcdcos-sync-status .hass=${this.hass} .rights=${i}></wcdcos-sync-status>
          ${i.has("sync")?a`<button @click=${()=>this.attempt(()=>fe(this.hass,"run_accounting_sync",{}))}>${J(pe)}Sync</button>`:d}
          ${i.has("upload")?a`<button class="primary" @click=${()=>Ee(r=>n(this,P,ne).call(this,r))}>${J(ge)}Upload</button>`:d}
        </div>
        <wcdcos-uploads .hass=${this.hass} .accounts=${o}></wcdcos-uploads>
        <wcdcos-ledger-questions .hass=${this.hass} .rights=${i}></wcdcos-ledger-questions>
        ${n(this,P,Es).call(this,t,i,o)}
      </div>
    </div>`}};zt=new WeakMap,yt=new WeakMap,Rt=new WeakMap,P=new WeakSet,Is=async function(){let t={transfer:{exists:!1}};await X(this.hass,"documents.count",{...H,where:t})&&await y(this.hass,"totals",{})},Es=function(t,e,s){if(t==="spending")return import("./spending.js"),a`<wcdcos-spending .hass=${this.hass} .period=${this.period}></wcdcos-spending>`;if(t==="recurring")return a`<wcdcos-recurring .hass=${this.hass}></wcdcos-recurring>`;if(t==="accounts")return a`<wcdcos-accounts .hass=${this.hass} .accounts=${g(this,yt).value??[]} .rights=${e}></wcdcos-accounts>`;let i=this.filter.account&&g(this,yt).value&&!s.includes(this.filter.account);return Ie(t,a`<wcdcos-transactions .hass=${this.hass} .page=${t} .chosen=${this.path[1]} .accounts=${s} .rights=${e}
        .filter=${i?{...this.filter,account:""}:this.filter}></wcdcos-transactions>`)},Cs=function({detail:t}){this.filter=t,Nt(D("ledger","transactions"))},Kt=function(t){!t.dataTransfer?.types.includes("Files")||!g(this,Rt).value?.has("upload")||(t.preventDefault(),this.dragging=t.type==="dragover",t.type==="drop"&&n(this,P,ne).call(this,[...t.dataTransfer.files]))},ne=function(t){t.length&&this.renderRoot.querySelector("wcdcos-uploads")?.add(t)},st.styles=[N,M`
      :host { height: 100%; }
      .target { min-height: 100%; }
      .dragging {
        outline: 2px dashed var(--primary-color); outline-offset: -6px;
        background: color-mix(in srgb, var(--primary-color) 8%, transparent);
      }
      @container (max-width: 560px) { .subpages a { flex: auto; padding-inline: 4px; font-size: 13px; text-align: center; } }
      .tools { justify-content: end; }
      wcdcos-sync-status { flex: 1 1 280px; }
    `],u([b({attribute:!1})],st.prototype,"path",2),u([j()],st.prototype,"dragging",2),u([j()],st.prototype,"filter",2),u([j()],st.prototype,"period",2),st=u([A("wcdcos-ledger")],st);export{st as Ledger};
